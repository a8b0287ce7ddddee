-- Keeps a queued job in the backlog until then. A null or earlier time changes nothing.
CREATE OR REPLACE FUNCTION postpone_job(p_job_id uuid, p_until timestamptz) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job job;
BEGIN
  UPDATE job SET due_at = p_until WHERE id = p_job_id AND p_until > due_at RETURNING * INTO v_job;
  IF FOUND THEN PERFORM requeue_job(v_job); END IF;
END $$;
