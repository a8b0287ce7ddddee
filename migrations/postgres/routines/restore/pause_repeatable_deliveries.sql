-- Work that was open in the backup runs again, and may make a delivery that has been sent since. The
-- database cannot know, so where a receiver might act on it twice, deliveries wait for the operator.
CREATE OR REPLACE FUNCTION pause_repeatable_deliveries(OUT total integer)
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE job_kind SET state = 'paused'
  WHERE kind = 'delivery' AND state <> 'disabled' AND EXISTS (
    SELECT FROM destination d JOIN job j ON j.workspace_id = coalesce(d.workspace_id, j.workspace_id)
    WHERE d.approved AND NOT d.idempotent
      AND j.status IN ('queued', 'running') AND j.version_id IS NOT NULL);
  GET DIAGNOSTICS total = ROW_COUNT;
END $$;
