-- An admin's opt-in for one delivery. It touches neither the budget nor the due time, and turning
-- it off lets a check that was admitted finish.
CREATE OR ALTER PROCEDURE mailroom.set_background_check
  @p_workspace_id uniqueidentifier, @p_delivery_id uniqueidentifier, @p_enabled bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @status nvarchar(16);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_delivery @p_workspace_id, @p_delivery_id, @status OUTPUT;

  IF @status IS NULL SET @outcome = 'not_found';
  ELSE IF @p_enabled = 1 EXEC mailroom.prepare_delivery_check @p_delivery_id, @outcome OUTPUT;

  IF @outcome IS NULL
  BEGIN
    UPDATE mailroom.delivery_check SET in_background = @p_enabled
    WHERE delivery_id = @p_delivery_id AND background_checks < 3;
    SET @outcome = IIF(@@ROWCOUNT = 0 AND @p_enabled = 1, 'budget_spent', 'set');
  END;
  COMMIT;
  SELECT @outcome AS outcome;
END;
GO

GRANT EXECUTE ON mailroom.set_background_check TO mailroom_api;
