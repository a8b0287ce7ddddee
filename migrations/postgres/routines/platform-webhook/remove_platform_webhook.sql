-- The row stays, for its deliveries.
CREATE OR REPLACE FUNCTION remove_platform_webhook() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_platform();
  UPDATE destination SET approved = false, withdrawn_at = now(), revision = revision + 1, updated_at = now()
  WHERE workspace_id IS NULL AND approved;
END $$;

GRANT EXECUTE ON FUNCTION remove_platform_webhook TO mailroom_api;
