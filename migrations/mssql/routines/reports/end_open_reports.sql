-- After a restore, a grant that was issued in the backup may have been revoked or used since, and
-- one that was claimed may have been published.
CREATE OR ALTER PROCEDURE mailroom.end_open_reports
  @p_total int OUTPUT
AS
BEGIN
  DECLARE @grants TABLE (
    id uniqueidentifier NOT NULL PRIMARY KEY, job_id uniqueidentifier NOT NULL,
    status nvarchar(16) NOT NULL);
  DECLARE @grant_id uniqueidentifier, @job_id uniqueidentifier, @status nvarchar(16);
  INSERT INTO @grants (id, job_id, status)
  SELECT id, job_id, status FROM mailroom.capability_grant
  WHERE status IN ('Issued', 'Claimed') AND operation = 'report.generate';
  SET @p_total = @@ROWCOUNT;

  WHILE EXISTS (SELECT 1 FROM @grants)
  BEGIN
    SELECT TOP (1) @grant_id = id, @job_id = job_id, @status = status FROM @grants ORDER BY id;
    EXEC mailroom.move_grant @grant_id, 'Issued', 'Expired', 'restored', NULL;
    UPDATE mailroom.job SET effect_started_at =
      CASE @status WHEN 'Claimed' THEN COALESCE(effect_started_at, SYSUTCDATETIME()) END
    WHERE id = @job_id AND status IN ('queued', 'running');
    IF @@ROWCOUNT = 1 EXEC mailroom.abandon_job @job_id, 'cancelled';
    DELETE FROM @grants WHERE id = @grant_id;
  END;
END;
