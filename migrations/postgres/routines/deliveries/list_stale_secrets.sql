-- For the operator: some of the secrets in use that are not under the given key.
CREATE OR REPLACE FUNCTION list_stale_secrets(p_key_id text, p_limit integer)
RETURNS TABLE (id uuid, sealed_secret varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT s.id, s.sealed_secret FROM (
    SELECT t.id, t.sealed_secret FROM destination t WHERE t.deleted_at IS NULL
    UNION ALL
    SELECT t.id, t.old_sealed_secret FROM destination t WHERE t.old_secret_until > now()) s
  WHERE left(s.sealed_secret, length(p_key_id)) <> p_key_id LIMIT p_limit;
END $$;
