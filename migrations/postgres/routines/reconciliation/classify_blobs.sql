-- What SQL says now of each of p_blobs, [{"name", "workspaceId", "blobId"}]. A name that is not of
-- our making has no ids.
CREATE OR REPLACE FUNCTION classify_blobs(p_container text, p_blobs json)
RETURNS TABLE (name text, state text, document_id uuid, age_seconds bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT b.name,
    CASE
      WHEN d.deleted_at IS NOT NULL THEN 'purging'
      WHEN s.blob_id IS NOT NULL THEN 'referenced'
      WHEN EXISTS (SELECT FROM protected_orphan h WHERE h.container = p_container AND h.name = b.name)
        THEN 'protected'
      WHEN EXISTS (SELECT FROM workspace_summary w WHERE w.id = b."workspaceId") THEN 'orphan'
      ELSE 'unrecognized'
    END,
    d.id, greatest(0, extract(epoch FROM now() - d.created_at))::bigint
  FROM json_to_recordset(p_blobs) AS b (name text, "workspaceId" uuid, "blobId" uuid)
  LEFT JOIN LATERAL (
    SELECT r.blob_id, r.document_id FROM stored_blob r
    WHERE r.container = p_container AND r.workspace_id = b."workspaceId" AND r.blob_id = b."blobId"
    LIMIT 1) s ON true
  LEFT JOIN document d ON d.id = s.document_id;
END $$;

GRANT EXECUTE ON FUNCTION classify_blobs TO mailroom_reconciler;
