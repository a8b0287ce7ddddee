-- A token may name any id. Returns no row if the workspace is unknown.
CREATE OR ALTER PROCEDURE mailroom.find_workspace @p_workspace_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT id FROM mailroom.workspace WHERE id = @p_workspace_id;
END;
GO

GRANT EXECUTE ON mailroom.find_workspace TO mailroom_api;
