-- Says that nobody need look at an ended job any more.
CREATE OR REPLACE FUNCTION resolve_job(p_job_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job job;
BEGIN
  UPDATE job SET resolved_at = now()
  WHERE id = p_job_id AND status IN ('needs_attention', 'cancelled') AND resolved_at IS NULL
  RETURNING * INTO v_job;
  IF v_job.status = 'needs_attention' THEN PERFORM append_job_event(v_job, 'job.resolved'); END IF;
END $$;
