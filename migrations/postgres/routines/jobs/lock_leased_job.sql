-- The proof of authority behind every call that a worker makes about a job. Null unless the token
-- is the current one and its lease has not run out, even if no one else has claimed the job.
CREATE OR REPLACE FUNCTION lock_leased_job(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS job
LANGUAGE plpgsql AS $$
DECLARE
  v_job job := lock_job(p_workspace_id, p_job_id);
BEGIN
  -- Not now(): that is when the transaction began, and the lock may have taken a while.
  IF v_job.lease_token = p_token AND v_job.lease_until > clock_timestamp() THEN
    PERFORM own_job_kind(v_job.kind);
    RETURN v_job;
  END IF;
  RETURN NULL;
END $$;
