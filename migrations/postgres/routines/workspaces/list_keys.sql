-- One page of a workspace's keys, newest first.
CREATE OR REPLACE FUNCTION list_keys(
  p_workspace_id uuid, p_before_time timestamptz, p_before_id uuid, p_limit integer
) RETURNS TABLE (id uuid, role varchar, created_at timestamptz, revoked_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT k.id, k.role, k.created_at, k.revoked_at FROM api_key k
  WHERE k.workspace_id = p_workspace_id
    AND (p_before_id IS NULL OR (k.created_at, k.id) < (p_before_time, p_before_id))
  ORDER BY k.created_at DESC, k.id DESC LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION list_keys TO mailroom_api;
