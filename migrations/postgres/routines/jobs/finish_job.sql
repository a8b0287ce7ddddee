CREATE OR REPLACE FUNCTION finish_job(p_job job, p_status text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE job SET status = p_status, lease_token = NULL, lease_until = NULL, finished_at = now(),
    last_error_category = p_job.last_error_category, last_error_detail = p_job.last_error_detail
  WHERE id = p_job.id;
  PERFORM close_wake_up(p_job);

  -- A place under a cap has come free.
  IF EXISTS (SELECT FROM workspace_limit
    WHERE workspace_id = p_job.workspace_id AND running_jobs IS NOT NULL) THEN
    PERFORM hint_work(p_job.kind);
  END IF;
END $$;
