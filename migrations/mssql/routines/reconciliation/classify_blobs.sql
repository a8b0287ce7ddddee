-- What SQL says now of each of @p_blobs, [{"name", "workspaceId", "blobId"}]. A name that is not of
-- our making has no ids.
CREATE OR ALTER PROCEDURE mailroom.classify_blobs @p_container nvarchar(4000), @p_blobs nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;

  SELECT b.name,
    CASE
      WHEN d.deleted_at IS NOT NULL THEN N'purging'
      WHEN s.blob_id IS NOT NULL THEN N'referenced'
      WHEN EXISTS (SELECT 1 FROM mailroom.protected_orphan h
        WHERE h.container = @p_container AND h.name = b.name COLLATE Latin1_General_100_BIN2)
        THEN N'protected'
      WHEN EXISTS (SELECT 1 FROM mailroom.workspace_summary w WHERE w.id = b.workspace_id) THEN N'orphan'
      ELSE N'unrecognized'
    END AS state,
    d.id AS document_id,
    COALESCE(DATEDIFF_BIG(second, d.created_at, SYSUTCDATETIME()), 0) AS age_seconds
  FROM OPENJSON(@p_blobs) WITH (name nvarchar(4000) '$.name',
    workspace_id uniqueidentifier '$.workspaceId', blob_id uniqueidentifier '$.blobId') b
  OUTER APPLY (
    SELECT TOP (1) r.blob_id, r.document_id FROM mailroom.stored_blob r
    WHERE r.container = @p_container AND r.workspace_id = b.workspace_id AND r.blob_id = b.blob_id) s
  LEFT JOIN mailroom.document d ON d.id = s.document_id;
END;
GO

GRANT EXECUTE ON mailroom.classify_blobs TO mailroom_reconciler;
