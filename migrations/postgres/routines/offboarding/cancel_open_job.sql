-- Ends a job and voids its token, unless it ended before the lock was taken.
CREATE OR REPLACE FUNCTION cancel_open_job(p_workspace_id uuid, p_job_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job job := lock_job(p_workspace_id, p_job_id);
BEGIN
  IF v_job.status IN ('queued', 'running') THEN PERFORM abandon_job(v_job, 'cancelled'); END IF;
END $$;
