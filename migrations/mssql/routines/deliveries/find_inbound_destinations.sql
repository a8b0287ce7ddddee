-- What it takes to verify receipts, which come with no key and so with no workspace. Row-level
-- security shows only the destination that is presented.
CREATE OR ALTER PROCEDURE mailroom.find_inbound_destinations @p_ids nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @id uniqueidentifier;
  DECLARE @presented TABLE (id uniqueidentifier PRIMARY KEY);
  DECLARE @found TABLE (id uniqueidentifier, workspace_id uniqueidentifier,
    sealed_secret nvarchar(4000), old_sealed_secret nvarchar(4000));
  EXEC mailroom.enter_workspace NULL;

  INSERT INTO @presented (id)
  SELECT DISTINCT p.id FROM OPENJSON(@p_ids) WITH (id uniqueidentifier '$') p;
  WHILE EXISTS (SELECT 1 FROM @presented)
  BEGIN
    SELECT TOP (1) @id = id FROM @presented ORDER BY id;
    EXEC sys.sp_set_session_context N'mailroom.destination_id', @id;
    INSERT INTO @found (id, workspace_id, sealed_secret, old_sealed_secret)
    SELECT id, workspace_id, sealed_secret,
      CASE WHEN old_secret_until > SYSUTCDATETIME() THEN old_sealed_secret END
    FROM mailroom.destination
    WHERE id = @id AND type = 'webhook' AND workspace_id IS NOT NULL AND deleted_at IS NULL;
    DELETE FROM @presented WHERE id = @id;
  END;
  EXEC sys.sp_set_session_context N'mailroom.destination_id', NULL;

  SELECT id, workspace_id, sealed_secret, old_sealed_secret FROM @found;
END;
GO

GRANT EXECUTE ON mailroom.find_inbound_destinations TO mailroom_api;
