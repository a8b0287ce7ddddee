-- Gives up one batch of the waiting deliveries of a destination that is not approved. Null ids name
-- the platform's webhook. Documents are locked in the order of their ids, as a backfill locks them.
CREATE OR ALTER PROCEDURE mailroom.withdraw_deliveries
  @p_workspace_id uniqueidentifier, @p_destination_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @destination_id uniqueidentifier, @document_id uniqueidentifier,
    @workspace_id uniqueidentifier, @current_version int, @of_document int, @withdrawn int = 0;
  DECLARE @subjects TABLE (
    document_id uniqueidentifier NOT NULL PRIMARY KEY, workspace_id uniqueidentifier NOT NULL);
  IF @p_workspace_id IS NULL
  BEGIN
    EXEC mailroom.enter_platform;
    SELECT @destination_id = id FROM mailroom.destination WHERE workspace_id IS NULL AND approved = 0;
  END;
  ELSE
  BEGIN
    EXEC mailroom.enter_workspace @p_workspace_id;
    SELECT @destination_id = id FROM mailroom.destination
    WHERE workspace_id = @p_workspace_id AND id = @p_destination_id AND approved = 0;
  END;

  INSERT INTO @subjects (document_id, workspace_id)
  SELECT DISTINCT document_id, workspace_id FROM (
    SELECT TOP (@p_limit) document_id, workspace_id FROM mailroom.delivery
    WHERE destination_id = @destination_id AND status = 'pending') batch;

  BEGIN TRANSACTION;
  WHILE EXISTS (SELECT 1 FROM @subjects)
  BEGIN
    SELECT TOP (1) @document_id = document_id, @workspace_id = workspace_id FROM @subjects
    ORDER BY document_id;
    EXEC mailroom.enter_workspace @workspace_id;
    EXEC mailroom.lock_document @document_id, @current_version OUTPUT;
    EXEC mailroom.withdraw_document_deliveries @document_id, @of_document OUTPUT;
    SET @withdrawn = @withdrawn + @of_document;
    DELETE FROM @subjects WHERE document_id = @document_id;
  END;
  COMMIT;
  SELECT @withdrawn AS withdrawn;
END;
GO

GRANT EXECUTE ON mailroom.withdraw_deliveries TO mailroom_api;
