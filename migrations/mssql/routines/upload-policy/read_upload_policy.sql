-- Returns no row while the workspace has never set one.
CREATE OR ALTER PROCEDURE mailroom.read_upload_policy @p_workspace_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT TOP (1) allowed_types, allow_active_content FROM mailroom.upload_policy
  WHERE workspace_id = @p_workspace_id ORDER BY revision DESC;
END;
GO

GRANT EXECUTE ON mailroom.read_upload_policy TO mailroom_api;
