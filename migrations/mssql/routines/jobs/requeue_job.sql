-- Puts the job back in the backlog until its due_at, to be taken or announced afresh.
CREATE OR ALTER PROCEDURE mailroom.requeue_job @p_job_id uniqueidentifier AS
BEGIN
  UPDATE mailroom.job SET status = 'queued', lease_token = NULL, lease_until = NULL,
    reserved_until = NULL
  WHERE id = @p_job_id;
  EXEC mailroom.close_wake_up @p_job_id;
END;
