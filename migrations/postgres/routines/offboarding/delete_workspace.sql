-- Closes the workspace, ends its running jobs and starts its purge. Its backlog may be of any size, so
-- that is left to the purge, and to claim_job. Called again, it restarts a purge that was given up.
CREATE OR REPLACE FUNCTION delete_workspace(p_workspace_id uuid, p_correlation_id uuid) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job;
  v_job_id uuid := gen_random_uuid();
  v_writes_until timestamptz;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  -- The tenant may sign up again at once.
  UPDATE workspace SET deleted_at = coalesce(deleted_at, now()), external_id = NULL
  WHERE id = p_workspace_id;
  IF NOT FOUND OR EXISTS (SELECT FROM open_workspace_purge WHERE workspace_id = p_workspace_id) THEN
    RETURN;
  END IF;

  -- A worker that may be writing a file stops before its lease ends. The purge must come after
  -- that, and after any time for which a deleted document's purge is waiting.
  SELECT max(coalesce(j.lease_until, j.due_at)) INTO v_writes_until FROM job j
  WHERE j.workspace_id = p_workspace_id
    AND (j.status = 'running' OR (j.status = 'queued' AND j.kind = 'purge' AND j.attempts = 0))
    AND EXISTS (SELECT FROM purgeable_blob b
      WHERE b.workspace_id = j.workspace_id AND b.document_id = j.document_id AND NOT b.required);

  PERFORM cancel_open_job(p_workspace_id, running) FROM unnest(ARRAY(
    SELECT id FROM job WHERE workspace_id = p_workspace_id AND status = 'running')) running;
  PERFORM enqueue_job(p_workspace_id, v_job_id, 'purge', 'workspace.deleted', NULL, NULL,
    p_correlation_id, NULL);
  UPDATE job SET due_at = v_writes_until WHERE id = v_job_id AND v_writes_until > due_at
  RETURNING * INTO v_job;
  IF FOUND THEN PERFORM requeue_job(v_job); END IF;
END $$;

GRANT EXECUTE ON FUNCTION delete_workspace TO mailroom_api;
