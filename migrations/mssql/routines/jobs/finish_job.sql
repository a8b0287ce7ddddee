CREATE OR ALTER PROCEDURE mailroom.finish_job @p_job_id uniqueidentifier, @p_status nvarchar(16) AS
BEGIN
  UPDATE mailroom.job
  SET status = @p_status, lease_token = NULL, lease_until = NULL, finished_at = SYSUTCDATETIME()
  WHERE id = @p_job_id;
  EXEC mailroom.close_wake_up @p_job_id;
END;
