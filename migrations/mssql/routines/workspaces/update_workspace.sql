-- A null changes nothing. Nor does anything change a deleted workspace.
CREATE OR ALTER PROCEDURE mailroom.update_workspace
  @p_workspace_id uniqueidentifier, @p_name nvarchar(4000), @p_suspended bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  UPDATE mailroom.workspace
  SET name = COALESCE(@p_name, name), suspended = COALESCE(@p_suspended, suspended)
  WHERE id = @p_workspace_id AND deleted_at IS NULL;
END;
GO

GRANT EXECUTE ON mailroom.update_workspace TO mailroom_api;
