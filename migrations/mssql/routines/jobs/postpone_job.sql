-- Keeps a queued job in the backlog until then. A null or earlier time changes nothing.
CREATE OR ALTER PROCEDURE mailroom.postpone_job @p_job_id uniqueidentifier, @p_until datetime2(7) AS
BEGIN
  UPDATE mailroom.job SET due_at = @p_until WHERE id = @p_job_id AND @p_until > due_at;
  IF @@ROWCOUNT = 1 EXEC mailroom.requeue_job @p_job_id;
END;
