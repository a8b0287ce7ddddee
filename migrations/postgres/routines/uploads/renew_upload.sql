-- Extends an upload's lease, unless it has run out or its workspace is deleted.
CREATE OR REPLACE FUNCTION renew_upload(
  p_workspace_id uuid, p_blob_id uuid, p_lease_seconds integer, OUT outcome text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  IF NOT EXISTS (SELECT FROM workspace WHERE id = p_workspace_id AND deleted_at IS NULL) THEN
    outcome := 'deleted';
    RETURN;
  END IF;

  UPDATE upload SET lease_until = now() + make_interval(secs => p_lease_seconds)
  WHERE id = p_blob_id AND lease_until > clock_timestamp();
  outcome := CASE WHEN FOUND THEN 'renewed' ELSE 'expired' END;
END $$;

GRANT EXECUTE ON FUNCTION renew_upload TO mailroom_api;
