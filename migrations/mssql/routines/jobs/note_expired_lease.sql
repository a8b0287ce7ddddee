-- A dead worker cannot report its own failure, so the next claim does. Call it only for a job
-- that has no live lease.
CREATE OR ALTER PROCEDURE mailroom.note_expired_lease @p_job_id uniqueidentifier AS
BEGIN
  UPDATE mailroom.job SET unanswered = 1 WHERE id = @p_job_id AND status = 'running';
  IF @@ROWCOUNT = 1 EXEC mailroom.fail_attempt @p_job_id, 'lease_expired', NULL;
END;
