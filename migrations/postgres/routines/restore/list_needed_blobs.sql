-- The next blobs that live documents need.
CREATE OR REPLACE FUNCTION list_needed_blobs(p_after uuid, p_limit integer)
RETURNS TABLE (
  workspace_id uuid, document_id uuid, container text, blob_id uuid, sha256 varchar, etag varchar
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT s.workspace_id, s.document_id, s.container, s.blob_id, s.sha256, s.etag
  FROM stored_blob s
  JOIN document d ON d.id = s.document_id
  WHERE s.blob_id > p_after AND d.deleted_at IS NULL AND s.required
  ORDER BY s.blob_id LIMIT p_limit;
END $$;
