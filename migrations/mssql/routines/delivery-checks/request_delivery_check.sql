-- An admin's check. It spends none of the background budget.
CREATE OR ALTER PROCEDURE mailroom.request_delivery_check
  @p_workspace_id uniqueidentifier, @p_delivery_id uniqueidentifier,
  @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @wait_seconds int;
  BEGIN TRANSACTION;
  EXEC mailroom.admit_delivery_check @p_workspace_id, @p_delivery_id, @p_correlation_id, 0,
    @outcome OUTPUT, @wait_seconds OUTPUT;
  COMMIT;
  SELECT @outcome AS outcome, @wait_seconds AS wait_seconds;
END;
GO

GRANT EXECUTE ON mailroom.request_delivery_check TO mailroom_api;
