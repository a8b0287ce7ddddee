-- Keeps a running job's attempt as one that failed. It changes the given copy of the row, in which
-- no attempt is then running; the caller stores that.
CREATE OR REPLACE FUNCTION fail_attempt(p_job job, p_category text, p_detail text) RETURNS job
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM append_job_event(p_job, 'job.attempt_failed', p_code => p_category,
    p_attempt => p_job.attempts, p_started_at => p_job.started_at);
  p_job.status := 'queued';
  p_job.last_error_category := p_category;
  p_job.last_error_detail := left(p_detail, 300);
  RETURN p_job;
END $$;
