-- The last word before a blob is deleted. The workspace must be visible, so that neither another
-- installation's database nor a policy that hides rows can make a blob look unreferenced.
CREATE OR ALTER PROCEDURE mailroom.confirm_orphan
  @p_container nvarchar(4000), @p_workspace_id uniqueidentifier, @p_blob_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @name nvarchar(255) = LOWER(CONCAT(@p_workspace_id, N'/', @p_blob_id));
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT CAST(IIF(EXISTS (SELECT 1 FROM mailroom.workspace_summary WHERE id = @p_workspace_id)
    AND NOT EXISTS (SELECT 1 FROM mailroom.stored_blob
      WHERE container = @p_container AND workspace_id = @p_workspace_id AND blob_id = @p_blob_id)
    AND NOT EXISTS (SELECT 1 FROM mailroom.protected_orphan
      WHERE container = @p_container AND name = @name), 1, 0) AS bit) AS confirmed;
END;
GO

GRANT EXECUTE ON mailroom.confirm_orphan TO mailroom_orphan_deleter;
