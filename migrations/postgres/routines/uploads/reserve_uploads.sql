-- Names the blobs of some uploads before a byte of them is written. No row for a workspace that is
-- deleted or unknown.
CREATE OR REPLACE FUNCTION reserve_uploads(p_workspace_id uuid, p_count integer, p_lease_seconds integer)
RETURNS TABLE (blob_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  -- The lock waits for a purge that is burying the workspace.
  PERFORM FROM workspace WHERE id = p_workspace_id AND deleted_at IS NULL FOR KEY SHARE;
  IF NOT FOUND THEN RETURN; END IF;

  RETURN QUERY INSERT INTO upload (id, workspace_id, lease_until)
  SELECT gen_random_uuid(), p_workspace_id, now() + make_interval(secs => p_lease_seconds)
  FROM generate_series(1, p_count)
  RETURNING id;
END $$;

GRANT EXECUTE ON FUNCTION reserve_uploads TO mailroom_api;
