-- What it takes to verify a receipt, which comes with no key and so with no workspace.
CREATE OR ALTER PROCEDURE mailroom.find_inbound_destination
  @p_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace NULL;
  EXEC sys.sp_set_session_context N'mailroom.destination_id', @p_id;
  SELECT workspace_id, sealed_secret FROM mailroom.destination
  WHERE id = @p_id AND type = 'webhook' AND workspace_id IS NOT NULL;
  EXEC sys.sp_set_session_context N'mailroom.destination_id', NULL;
END;
GO

GRANT EXECUTE ON mailroom.find_inbound_destination TO mailroom_api;
