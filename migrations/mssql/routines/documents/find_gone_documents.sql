-- Those of @p_keys, [{"workspaceId", "id"}], that are deleted or expired, and so will have no verdict.
-- There is a result set for each workspace.
CREATE OR ALTER PROCEDURE mailroom.find_gone_documents @p_keys nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @workspace_id uniqueidentifier;
  DECLARE @keys TABLE (workspace_id uniqueidentifier NOT NULL, id uniqueidentifier NOT NULL);
  INSERT INTO @keys (workspace_id, id)
  SELECT k.workspace_id, k.id FROM OPENJSON(@p_keys)
    WITH (workspace_id uniqueidentifier '$.workspaceId', id uniqueidentifier '$.id') k;

  WHILE EXISTS (SELECT 1 FROM @keys)
  BEGIN
    SELECT TOP (1) @workspace_id = workspace_id FROM @keys;
    EXEC mailroom.enter_workspace @workspace_id;

    SELECT k.workspace_id, k.id FROM @keys k
    WHERE k.workspace_id = @workspace_id
      AND NOT EXISTS (SELECT 1 FROM mailroom.live_document d WHERE d.id = k.id);
    DELETE FROM @keys WHERE workspace_id = @workspace_id;
  END;
END;
GO

GRANT EXECUTE ON mailroom.find_gone_documents TO mailroom_api;
