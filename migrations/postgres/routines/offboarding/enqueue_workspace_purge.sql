-- The job for a deleted workspace's next batch.
CREATE OR REPLACE FUNCTION enqueue_workspace_purge(p_workspace_id uuid, p_correlation_id uuid)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job_id uuid := gen_random_uuid();
BEGIN
  PERFORM enqueue_job(p_workspace_id, v_job_id, 'purge', 'workspace.deleted', NULL, NULL,
    p_correlation_id, NULL);
  PERFORM postpone_job(v_job_id,
    (SELECT max(writes_until) FROM late_writer WHERE workspace_id = p_workspace_id));
END $$;
