-- Gives a job that was set aside, and has fallen due, its place in its lane. It waits for no lock, and
-- ends in the caller's scope: a worker's or the dispatcher's.
CREATE OR REPLACE FUNCTION line_up_job(p_workspace_id uuid, p_job_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  c_is_worker constant boolean := current_setting('mailroom.background') = 'work';
  v_now timestamptz := clock_timestamp();
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE job SET lined_up_at = v_now
  WHERE id = (SELECT id FROM job WHERE id = p_job_id AND set_aside FOR NO KEY UPDATE SKIP LOCKED);
  IF c_is_worker THEN PERFORM enter_open_work(); ELSE PERFORM enter_all_workspaces(); END IF;
END $$;
