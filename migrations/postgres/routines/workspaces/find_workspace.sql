-- Returns no row if the workspace is unknown.
CREATE OR REPLACE FUNCTION find_workspace(p_workspace_id uuid) RETURNS SETOF workspace_summary
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT * FROM workspace_summary WHERE id = p_workspace_id;
END $$;

GRANT EXECUTE ON FUNCTION find_workspace TO mailroom_api;
