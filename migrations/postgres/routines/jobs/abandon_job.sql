-- Ends a locked job that will have no outcome, and lets its kind settle its subject.
CREATE OR REPLACE FUNCTION abandon_job(p_job job, p_status text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_on_abandon text := (SELECT on_abandon FROM job_kind WHERE kind = p_job.kind);
BEGIN
  p_job.last_error_category := CASE
    WHEN p_job.effect_started_at IS NOT NULL THEN 'outcome_unknown'
    WHEN p_status = 'cancelled' THEN 'cancelled'
    ELSE coalesce(p_job.last_error_category, 'attempts_exhausted')
  END;
  -- Its worker may go on until the lease would have ended, so a cancelled job keeps that time.
  UPDATE job SET due_at = coalesce(lease_until, now()) WHERE id = p_job.id AND p_status = 'cancelled';

  IF v_on_abandon IS NOT NULL THEN
    EXECUTE format('SELECT mailroom.%I($1)', v_on_abandon) USING p_job;
  END IF;
  PERFORM finish_job(p_job, p_status);
END $$;
