-- No row while none is set.
CREATE OR ALTER PROCEDURE mailroom.read_platform_webhook
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_platform;
  SELECT url, idempotent, updated_at,
    CASE WHEN old_secret_until > SYSUTCDATETIME() THEN old_secret_until END AS old_secret_expires_at
  FROM mailroom.destination
  WHERE workspace_id IS NULL AND approved = 1;
END;
GO

GRANT EXECUTE ON mailroom.read_platform_webhook TO mailroom_api;
