-- The row stays, for its deliveries.
CREATE OR ALTER PROCEDURE mailroom.remove_platform_webhook
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_platform;
  UPDATE mailroom.destination SET approved = 0, withdrawn_at = SYSUTCDATETIME(),
    revision = revision + 1, updated_at = SYSUTCDATETIME()
  WHERE workspace_id IS NULL AND approved = 1;
END;
GO

GRANT EXECUTE ON mailroom.remove_platform_webhook TO mailroom_api;
