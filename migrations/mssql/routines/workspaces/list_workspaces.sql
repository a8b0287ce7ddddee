CREATE OR ALTER PROCEDURE mailroom.list_workspaces
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  SELECT id, name, created_at FROM mailroom.workspace ORDER BY created_at DESC, id;
END;
