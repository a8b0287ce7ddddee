-- A row for each hash that is a key's. Row-level security shows only the key that is presented.
CREATE OR REPLACE FUNCTION authenticate_keys(p_key_hashes json)
RETURNS TABLE (
  key_hash text, id uuid, workspace_id uuid, role varchar, revoked boolean, workspace_state text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_key_hash text;
BEGIN
  PERFORM enter_platform();
  FOR v_key_hash IN SELECT json_array_elements_text(p_key_hashes) LOOP
    PERFORM set_config('mailroom.key_hash', v_key_hash, true);
    RETURN QUERY SELECT v_key_hash, k.id, k.workspace_id, k.role, k.revoked_at IS NOT NULL,
      (SELECT w.state FROM workspace_summary w WHERE w.id = k.workspace_id)
    FROM api_key k WHERE k.key_hash = v_key_hash;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION authenticate_keys TO mailroom_api;
