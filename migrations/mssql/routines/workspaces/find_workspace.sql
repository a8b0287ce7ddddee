-- Returns no row if the workspace is unknown.
CREATE OR ALTER PROCEDURE mailroom.find_workspace @p_workspace_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT id, name, external_id, state, created_at, deleted_at, purged_at
  FROM mailroom.workspace_summary WHERE id = @p_workspace_id;
END;
GO

GRANT EXECUTE ON mailroom.find_workspace TO mailroom_api;
