CREATE OR ALTER PROCEDURE mailroom.authenticate_key @p_key_hash nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace NULL;
  EXEC sys.sp_set_session_context N'mailroom.key_hash', @p_key_hash;
  SELECT id, workspace_id, role, CAST(IIF(revoked_at IS NULL, 0, 1) AS bit) AS revoked
  FROM mailroom.api_key WHERE key_hash = @p_key_hash;
  EXEC sys.sp_set_session_context N'mailroom.key_hash', NULL;
END;
GO

GRANT EXECUTE ON mailroom.authenticate_key TO mailroom_api;
