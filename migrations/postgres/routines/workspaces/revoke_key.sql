-- Safe to repeat. Returns no row if the key is unknown.
CREATE OR REPLACE FUNCTION revoke_key(p_key_id uuid)
RETURNS TABLE (id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY UPDATE api_key k SET revoked_at = coalesce(k.revoked_at, now())
  WHERE k.id = p_key_id
  RETURNING k.id;
END $$;
