-- Protects and returns those of the blobs, [{"name", "workspaceId", "blobId"}], that no row names.
CREATE OR ALTER PROCEDURE mailroom.protect_orphans
  @p_container nvarchar(4000), @p_blobs nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @unknown TABLE (name nvarchar(4000) COLLATE Latin1_General_100_BIN2 NOT NULL);
  EXEC mailroom.enter_all_workspaces;

  INSERT INTO @unknown (name)
  SELECT l.name FROM OPENJSON(@p_blobs) WITH (name nvarchar(4000) '$.name',
    workspace_id uniqueidentifier '$.workspaceId', blob_id uniqueidentifier '$.blobId') l
  WHERE NOT EXISTS (SELECT 1 FROM mailroom.stored_blob s
    WHERE s.blob_id = l.blob_id AND s.workspace_id = l.workspace_id AND s.container = @p_container);

  INSERT INTO mailroom.protected_orphan (container, name)
  SELECT @p_container, u.name FROM @unknown u
  WHERE NOT EXISTS (SELECT 1 FROM mailroom.protected_orphan s WITH (UPDLOCK, SERIALIZABLE)
    WHERE s.container = @p_container AND s.name = u.name);
  SELECT name FROM @unknown;
END;
