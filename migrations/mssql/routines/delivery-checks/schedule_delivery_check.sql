-- Offers the enrolled delivery that is longest due for admission: one a minute, however many
-- replicas ask. While the kind is paused, no budget is spent on checks that could not run.
CREATE OR ALTER PROCEDURE mailroom.schedule_delivery_check
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @next_at datetime2(7), @workspace_id uniqueidentifier,
    @delivery_id uniqueidentifier, @outcome nvarchar(32), @wait_seconds int;
  EXEC mailroom.enter_workspace NULL;
  BEGIN TRANSACTION;
  SELECT @next_at = next_at FROM mailroom.check_schedule WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK)
  WHERE id = 1;

  IF @next_at <= @now
    SELECT TOP (1) @workspace_id = workspace_id, @delivery_id = delivery_id
    FROM mailroom.delivery_check
    WHERE in_background = 1 AND background_due_at <= @now AND cooldown_until <= @now AND job_id IS NULL
      AND EXISTS (SELECT 1 FROM mailroom.job_kind WHERE kind = 'delivery-check' AND state = 'enabled')
    ORDER BY background_due_at;

  IF @delivery_id IS NOT NULL
  BEGIN
    UPDATE mailroom.check_schedule SET next_at = DATEADD(second, 60, @now) WHERE id = 1;
    EXEC mailroom.admit_delivery_check @workspace_id, @delivery_id, NULL, 1,
      @outcome OUTPUT, @wait_seconds OUTPUT;
    -- Its document is deleted. Left enrolled, it would hold up the rest until the purge.
    UPDATE mailroom.delivery_check SET in_background = 0
    WHERE delivery_id = @delivery_id AND @outcome = 'not_found';
  END;
  COMMIT;
  SELECT @delivery_id AS delivery_id, @outcome AS outcome WHERE @delivery_id IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.schedule_delivery_check TO mailroom_deliverer;
