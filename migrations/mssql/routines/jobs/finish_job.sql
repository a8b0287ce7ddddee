-- Ends a locked job, and its attempt if one is running. The settling routine finds the job still open,
-- and its events come after the job's own.
CREATE OR ALTER PROCEDURE mailroom.finish_job
  @p_job_id uniqueidentifier, @p_status nvarchar(16), @p_settle nvarchar(300) = NULL
AS
BEGIN
  DECLARE @action nvarchar(100) = CONCAT('job.', @p_status), @code nvarchar(64), @attempt int,
    @started_at datetime2(3);
  SELECT @code = CASE WHEN @p_status <> 'succeeded' THEN last_error_category END,
    @attempt = CASE status WHEN 'running' THEN attempts END,
    @started_at = CASE status WHEN 'running' THEN started_at END
  FROM mailroom.job WHERE id = @p_job_id;
  EXEC mailroom.append_job_event @p_job_id, @action, @p_code = @code, @p_attempt = @attempt,
    @p_started_at = @started_at, @p_backlog_change = -1;
  IF @p_settle IS NOT NULL EXEC @p_settle @p_job_id;

  UPDATE mailroom.job
  SET status = @p_status, lease_token = NULL, lease_until = NULL, finished_at = SYSUTCDATETIME()
  WHERE id = @p_job_id;
  EXEC mailroom.close_wake_up @p_job_id;
END;
