-- Enters the workspace and locks the job, after its document: every routine keeps that order, so
-- none can deadlock with another. Every field is null if the workspace has no such job.
CREATE OR REPLACE FUNCTION lock_job(p_workspace_id uuid, p_job_id uuid) RETURNS job
LANGUAGE plpgsql AS $$
DECLARE
  v_job job;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  PERFORM FROM document WHERE id = (SELECT document_id FROM job WHERE id = p_job_id)
  FOR NO KEY UPDATE;
  SELECT * INTO v_job FROM job WHERE id = p_job_id FOR NO KEY UPDATE;
  RETURN v_job;
END $$;
