-- Returns no row while the workspace has never set one.
CREATE OR REPLACE FUNCTION read_upload_policy(p_workspace_id uuid)
RETURNS TABLE (allowed_types text, allow_active_content boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT p.allowed_types, p.allow_active_content FROM upload_policy p
  WHERE p.workspace_id = p_workspace_id ORDER BY p.revision DESC LIMIT 1;
END $$;

GRANT EXECUTE ON FUNCTION read_upload_policy TO mailroom_api;
