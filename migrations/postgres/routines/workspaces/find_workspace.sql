-- A token may name any id. Returns no row if the workspace is unknown.
CREATE OR REPLACE FUNCTION find_workspace(p_workspace_id uuid)
RETURNS TABLE (id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT w.id FROM workspace w WHERE w.id = p_workspace_id;
END $$;

GRANT EXECUTE ON FUNCTION find_workspace TO mailroom_api;
