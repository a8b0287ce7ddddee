-- Returns no row if the workspace is unknown or deleted.
CREATE OR REPLACE FUNCTION read_limits(p_workspace_id uuid) RETURNS SETOF workspace_usage
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT * FROM workspace_usage WHERE workspace_id = p_workspace_id;
END $$;

GRANT EXECUTE ON FUNCTION read_limits TO mailroom_api;
