CREATE OR ALTER PROCEDURE mailroom.authenticate_key @p_key_hash nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_platform;
  EXEC sys.sp_set_session_context N'mailroom.key_hash', @p_key_hash;
  SELECT k.id, k.workspace_id, k.role, CAST(IIF(k.revoked_at IS NULL, 0, 1) AS bit) AS revoked,
    (SELECT TOP (1) w.state FROM mailroom.workspace_summary w WHERE w.id = k.workspace_id)
      AS workspace_state
  FROM mailroom.api_key k WHERE k.key_hash = @p_key_hash;
  EXEC sys.sp_set_session_context N'mailroom.key_hash', NULL;
END;
GO

GRANT EXECUTE ON mailroom.authenticate_key TO mailroom_api;
