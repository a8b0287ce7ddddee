-- A secret is sealed for one id. If the webhook has another, nothing changes, and the caller learns
-- which to seal for. The secret is taken by a new or removed webhook, and otherwise only on request.
CREATE OR REPLACE FUNCTION set_platform_webhook(
  p_id uuid, p_url text, p_idempotent boolean, p_sealed_secret text, p_rotate_secret boolean,
  p_keep_old_seconds integer, OUT id uuid, OUT created boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_platform();
  INSERT INTO destination (id, name, type, url, idempotent, approved, sealed_secret)
  VALUES (p_id, 'Platform', 'webhook', p_url, p_idempotent, false, p_sealed_secret)
  ON CONFLICT DO NOTHING;
  SELECT t.id, NOT t.approved INTO id, created FROM destination t WHERE t.workspace_id IS NULL
  FOR NO KEY UPDATE;

  UPDATE destination t SET url = p_url, idempotent = p_idempotent, approved = true,
    revision = t.revision + 1, updated_at = now()
  WHERE t.id = p_id AND (created OR p_rotate_secret OR t.url <> p_url OR t.idempotent <> p_idempotent
    OR t.old_secret_until > now() + make_interval(secs => p_keep_old_seconds));
  IF FOUND THEN
    PERFORM replace_secret(p_id, CASE WHEN created OR p_rotate_secret THEN p_sealed_secret END,
      CASE WHEN created THEN 0 ELSE p_keep_old_seconds END);
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION set_platform_webhook TO mailroom_api;
