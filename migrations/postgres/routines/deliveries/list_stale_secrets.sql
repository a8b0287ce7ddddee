-- For the operator: some of the secrets that are not under the given key.
CREATE OR REPLACE FUNCTION list_stale_secrets(p_key_id text, p_limit integer)
RETURNS TABLE (id uuid, sealed_secret varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT t.id, t.sealed_secret FROM destination t
  WHERE left(t.sealed_secret, length(p_key_id)) <> p_key_id LIMIT p_limit;
END $$;
