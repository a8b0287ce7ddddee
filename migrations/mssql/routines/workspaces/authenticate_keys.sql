-- A row for each hash that is a key's. Row-level security shows only the key that is presented.
CREATE OR ALTER PROCEDURE mailroom.authenticate_keys @p_key_hashes nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @key_hash nvarchar(64);
  DECLARE @presented TABLE (key_hash nvarchar(64) PRIMARY KEY);
  DECLARE @found TABLE (key_hash nvarchar(64), id uniqueidentifier, workspace_id uniqueidentifier,
    role nvarchar(16), revoked bit, workspace_state nvarchar(16));
  EXEC mailroom.enter_platform;

  INSERT INTO @presented (key_hash)
  SELECT DISTINCT h.key_hash FROM OPENJSON(@p_key_hashes) WITH (key_hash nvarchar(64) '$') h;
  WHILE EXISTS (SELECT 1 FROM @presented)
  BEGIN
    SELECT TOP (1) @key_hash = key_hash FROM @presented ORDER BY key_hash;
    EXEC sys.sp_set_session_context N'mailroom.key_hash', @key_hash;
    INSERT INTO @found (key_hash, id, workspace_id, role, revoked, workspace_state)
    SELECT @key_hash, k.id, k.workspace_id, k.role, IIF(k.revoked_at IS NULL, 0, 1),
      (SELECT TOP (1) w.state FROM mailroom.workspace_summary w WHERE w.id = k.workspace_id)
    FROM mailroom.api_key k WHERE k.key_hash = @key_hash;
    DELETE FROM @presented WHERE key_hash = @key_hash;
  END;
  EXEC sys.sp_set_session_context N'mailroom.key_hash', NULL;

  SELECT key_hash, id, workspace_id, role, revoked, workspace_state FROM @found;
END;
GO

GRANT EXECUTE ON mailroom.authenticate_keys TO mailroom_api;
