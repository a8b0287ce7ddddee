-- Keeps a running job's attempt as one that failed. No attempt is then running.
CREATE OR ALTER PROCEDURE mailroom.fail_attempt
  @p_job_id uniqueidentifier, @p_category nvarchar(4000), @p_detail nvarchar(4000)
AS
BEGIN
  DECLARE @attempt int, @started_at datetime2(3);
  SELECT @attempt = attempts, @started_at = started_at FROM mailroom.job WHERE id = @p_job_id;
  EXEC mailroom.append_job_event @p_job_id, 'job.attempt_failed', @p_code = @p_category,
    @p_attempt = @attempt, @p_started_at = @started_at;

  UPDATE mailroom.job SET status = 'queued', lease_token = NULL, lease_until = NULL,
    last_error_category = @p_category, last_error_detail = LEFT(@p_detail, 300)
  WHERE id = @p_job_id;
END;
