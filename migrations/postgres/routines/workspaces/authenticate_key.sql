CREATE OR REPLACE FUNCTION authenticate_key(p_key_hash text)
RETURNS TABLE (id uuid, workspace_id uuid, role varchar, revoked boolean, workspace_state text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_platform(), set_config('mailroom.key_hash', p_key_hash, true);
  RETURN QUERY SELECT k.id, k.workspace_id, k.role, k.revoked_at IS NOT NULL,
    (SELECT w.state FROM workspace_summary w WHERE w.id = k.workspace_id)
  FROM api_key k WHERE k.key_hash = p_key_hash;
END $$;

GRANT EXECUTE ON FUNCTION authenticate_key TO mailroom_api;
