-- Ends a job and voids its token, unless it ended before the lock was taken.
CREATE OR ALTER PROCEDURE mailroom.cancel_open_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier
AS
BEGIN
  EXEC mailroom.lock_job @p_workspace_id, @p_job_id;
  IF EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id AND status IN ('queued', 'running'))
    EXEC mailroom.abandon_job @p_job_id, 'cancelled';
END;
