-- Ends uploads, [id], that will write no more. Their blobs are discarded if storage was sent anything.
CREATE OR REPLACE FUNCTION release_uploads(p_workspace_id uuid, p_blob_ids json, p_written boolean)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_ids uuid[] := ARRAY(SELECT json_array_elements_text(p_blob_ids)::uuid);
BEGIN
  PERFORM enter_workspace(p_workspace_id), commit_lazily();
  IF p_written THEN
    PERFORM discard_upload(id) FROM unnest(v_ids) id;
  ELSE
    DELETE FROM upload WHERE id = ANY (v_ids);
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION release_uploads TO mailroom_api;
