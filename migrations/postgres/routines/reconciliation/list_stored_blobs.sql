-- The next blobs that SQL refers to, in the order in which storage lists their names.
CREATE OR REPLACE FUNCTION list_stored_blobs(
  p_container text, p_after_workspace_id uuid, p_after_blob_id uuid, p_limit integer
) RETURNS TABLE (workspace_id uuid, blob_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT s.workspace_id, s.blob_id FROM stored_blob s
  WHERE s.container = p_container AND s.required
    AND (s.workspace_id, s.blob_id) > (p_after_workspace_id, p_after_blob_id)
  ORDER BY s.workspace_id, s.blob_id LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION list_stored_blobs TO mailroom_reconciler;
