-- Safe to repeat. Returns no row if the key is unknown. Only the operator may name no workspace.
CREATE OR REPLACE FUNCTION revoke_key(p_workspace_id uuid, p_key_id uuid)
RETURNS TABLE (id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  IF p_workspace_id IS NULL THEN PERFORM enter_all_workspaces(); END IF;

  RETURN QUERY UPDATE api_key k SET revoked_at = coalesce(k.revoked_at, now())
  WHERE k.id = p_key_id
  RETURNING k.id;
END $$;

GRANT EXECUTE ON FUNCTION revoke_key TO mailroom_api;
