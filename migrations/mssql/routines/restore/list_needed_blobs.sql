-- The next blobs that live documents need.
CREATE OR ALTER PROCEDURE mailroom.list_needed_blobs @p_after uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  SELECT TOP (@p_limit) s.workspace_id, s.document_id, s.container, s.blob_id, s.sha256, s.etag
  FROM mailroom.stored_blob s
  JOIN mailroom.document d ON d.id = s.document_id
  WHERE s.blob_id > @p_after AND d.deleted_at IS NULL AND s.required = 1
  ORDER BY s.blob_id;
END;
