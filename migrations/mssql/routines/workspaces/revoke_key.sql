-- Safe to repeat. Returns no row if the key is unknown. Only the operator may name no workspace.
CREATE OR ALTER PROCEDURE mailroom.revoke_key
  @p_workspace_id uniqueidentifier, @p_key_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  IF @p_workspace_id IS NULL EXEC mailroom.enter_all_workspaces;

  UPDATE mailroom.api_key SET revoked_at = COALESCE(revoked_at, SYSUTCDATETIME())
  WHERE id = @p_key_id;
  SELECT id FROM mailroom.api_key WHERE id = @p_key_id;
END;
GO

GRANT EXECUTE ON mailroom.revoke_key TO mailroom_api;
