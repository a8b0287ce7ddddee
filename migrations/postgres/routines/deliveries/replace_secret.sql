-- Gives a locked webhook a new secret, and keeps the one that it had for so many seconds. With no
-- new secret, it can only bring the end of the old one nearer.
CREATE OR REPLACE FUNCTION replace_secret(p_id uuid, p_sealed_secret text, p_keep_old_seconds integer)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_until timestamptz := now() + make_interval(secs => p_keep_old_seconds);
BEGIN
  UPDATE destination
  SET sealed_secret = p_sealed_secret, old_sealed_secret = sealed_secret, old_secret_until = v_until
  WHERE id = p_id AND p_sealed_secret IS NOT NULL;
  UPDATE destination SET old_secret_until = v_until WHERE id = p_id AND old_secret_until > v_until;
  UPDATE destination SET old_sealed_secret = NULL, old_secret_until = NULL
  WHERE id = p_id AND (p_keep_old_seconds = 0 OR old_secret_until <= now());
END $$;
