-- Whether a locked job may have a lease now. In a kind that runs one job at a time, it may not while
-- the job that was claimed last still has one. That job is looked up inside its own workspace.
CREATE OR REPLACE FUNCTION acquire_kind_mutex(p_job job) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_mutex kind_mutex;
  v_is_free boolean;
BEGIN
  SELECT * INTO v_mutex FROM kind_mutex WHERE kind = p_job.kind FOR UPDATE;
  IF NOT FOUND THEN RETURN true; END IF;

  PERFORM enter_workspace(coalesce(v_mutex.holder_workspace_id, p_job.workspace_id));
  v_is_free := NOT EXISTS (
    SELECT FROM job WHERE id = v_mutex.holder_job_id AND lease_until > clock_timestamp());
  PERFORM enter_workspace(p_job.workspace_id);

  UPDATE kind_mutex SET holder_workspace_id = p_job.workspace_id, holder_job_id = p_job.id
  WHERE kind = p_job.kind AND v_is_free;
  RETURN v_is_free;
END $$;
