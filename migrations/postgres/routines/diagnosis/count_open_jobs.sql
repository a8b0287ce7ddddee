-- A workspace's backlog and unresolved alerts, by kind and status.
CREATE OR REPLACE FUNCTION count_open_jobs(p_workspace_id uuid)
RETURNS TABLE (kind varchar, status varchar, jobs integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT j.kind, j.status, count(*)::integer FROM job j
  WHERE j.workspace_id = p_workspace_id AND (j.status IN ('queued', 'running')
    OR (j.status = 'needs_attention' AND j.resolved_at IS NULL))
  GROUP BY j.kind, j.status;
END $$;

GRANT EXECUTE ON FUNCTION count_open_jobs TO mailroom_api;
