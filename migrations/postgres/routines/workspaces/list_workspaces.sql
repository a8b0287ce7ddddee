-- One page of the workspaces that have not been purged, newest first.
CREATE OR REPLACE FUNCTION list_workspaces(
  p_external_id text, p_before_time timestamptz, p_before_id uuid, p_limit integer
) RETURNS SETOF workspace_summary
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  PERFORM enter_platform();
  RETURN QUERY SELECT * FROM workspace_summary w
  WHERE w.purged_at IS NULL AND (p_external_id IS NULL OR w.external_id = p_external_id)
    AND (p_before_id IS NULL OR (w.created_at, w.id) < (p_before_time, p_before_id))
  ORDER BY w.created_at DESC, w.id DESC LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION list_workspaces TO mailroom_api;
