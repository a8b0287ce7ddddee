-- Work that was open in the backup runs again, and may make a delivery that has been sent since. The
-- database cannot know, so where a receiver might act on it twice, deliveries wait for the operator.
CREATE OR ALTER PROCEDURE mailroom.pause_repeatable_deliveries @total int OUTPUT AS
BEGIN
  UPDATE mailroom.job_kind SET state = 'paused'
  WHERE kind = 'delivery' AND state <> 'disabled' AND EXISTS (
    SELECT 1 FROM mailroom.destination d
    JOIN mailroom.job j ON j.workspace_id = COALESCE(d.workspace_id, j.workspace_id)
    WHERE d.approved = 1 AND d.idempotent = 0
      AND j.status IN ('queued', 'running') AND j.version_id IS NOT NULL);
  SET @total = @@ROWCOUNT;
END;
