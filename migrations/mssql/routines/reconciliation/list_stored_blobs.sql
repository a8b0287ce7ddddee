-- The next blobs that SQL refers to, in the order in which storage lists their names.
CREATE OR ALTER PROCEDURE mailroom.list_stored_blobs
  @p_container nvarchar(4000), @p_after_workspace_id uniqueidentifier,
  @p_after_blob_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @after varchar(72) = CONCAT(@p_after_workspace_id, @p_after_blob_id);
  EXEC mailroom.enter_all_workspaces;

  -- GUIDs sort in an order of their own, so each page sorts their text.
  SELECT TOP (@p_limit) s.workspace_id, s.blob_id
  FROM mailroom.stored_blob s
  CROSS APPLY (SELECT
    CAST(CONCAT(s.workspace_id, s.blob_id) AS varchar(72)) COLLATE Latin1_General_100_BIN2 AS name) n
  WHERE s.container = @p_container AND s.required = 1
    AND n.name > @after COLLATE Latin1_General_100_BIN2
  ORDER BY n.name;
END;
GO

GRANT EXECUTE ON mailroom.list_stored_blobs TO mailroom_reconciler;
