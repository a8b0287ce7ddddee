-- Protects and returns those of the blobs, [{"name", "workspaceId", "blobId"}], that no row names.
CREATE OR REPLACE FUNCTION protect_orphans(p_container text, p_blobs json)
RETURNS TABLE (name text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_names text[];
BEGIN
  PERFORM enter_all_workspaces();
  v_names := ARRAY(
    SELECT l.name FROM json_to_recordset(p_blobs) AS l (name text, "workspaceId" uuid, "blobId" uuid)
    WHERE NOT EXISTS (SELECT FROM stored_blob s
      WHERE s.blob_id = l."blobId" AND s.workspace_id = l."workspaceId" AND s.container = p_container));

  INSERT INTO protected_orphan (container, name) SELECT p_container, unnest(v_names)
  ON CONFLICT DO NOTHING;
  RETURN QUERY SELECT unnest(v_names);
END $$;
