-- Returns no row if the workspace is unknown. A platform key has no workspace.
CREATE OR REPLACE FUNCTION create_key(p_workspace_id uuid, p_role text, p_key_hash text)
RETURNS TABLE (id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY INSERT INTO api_key AS k (id, workspace_id, role, key_hash)
  SELECT gen_random_uuid(), p_workspace_id, p_role, p_key_hash
  WHERE p_workspace_id IS NULL OR EXISTS (SELECT FROM workspace w WHERE w.id = p_workspace_id)
  RETURNING k.id;
END $$;
