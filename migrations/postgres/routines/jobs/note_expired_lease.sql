-- A dead worker cannot report its own failure, so the next claim does. Call it only for a job
-- that has no live lease. It changes the given copy of the row; the caller stores that.
CREATE OR REPLACE FUNCTION note_expired_lease(p_job job) RETURNS job
LANGUAGE plpgsql AS $$
BEGIN
  IF p_job.status = 'running' THEN
    p_job.unanswered := true;
    p_job := fail_attempt(p_job, 'lease_expired', NULL);
  END IF;
  RETURN p_job;
END $$;
