-- A workspace's oldest open job of each kind, and its newest jobs that need attention.
CREATE OR REPLACE FUNCTION trace_open_jobs(p_workspace_id uuid, p_limit integer)
RETURNS SETOF job_trace
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT * FROM job_trace WHERE id = ANY (
    ARRAY(
      SELECT (SELECT id FROM job
        WHERE workspace_id = p_workspace_id AND kind = k.kind AND status IN ('queued', 'running')
        ORDER BY created_at LIMIT 1)
      FROM job_kind k)
    || ARRAY(
      SELECT id FROM job
      WHERE workspace_id = p_workspace_id AND status = 'needs_attention' AND resolved_at IS NULL
      ORDER BY created_at DESC, id DESC LIMIT p_limit))
  ORDER BY created_at DESC, id DESC;
END $$;

GRANT EXECUTE ON FUNCTION trace_open_jobs TO mailroom_api;
