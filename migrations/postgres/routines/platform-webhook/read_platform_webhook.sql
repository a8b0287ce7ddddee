-- No row while none is set.
CREATE OR REPLACE FUNCTION read_platform_webhook()
RETURNS TABLE (
  url varchar, idempotent boolean, updated_at timestamptz, old_secret_expires_at timestamptz
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_platform();
  RETURN QUERY SELECT t.url, t.idempotent, t.updated_at,
    CASE WHEN t.old_secret_until > now() THEN t.old_secret_until END
  FROM destination t
  WHERE t.workspace_id IS NULL AND t.approved;
END $$;

GRANT EXECUTE ON FUNCTION read_platform_webhook TO mailroom_api;
