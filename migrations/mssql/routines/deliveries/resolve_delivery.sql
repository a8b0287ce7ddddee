-- An admin's decision on a delivery that is unknown. One that has failed may be resent too, unless
-- it could not be sent. An approval that is off is no such bar, since it may be on again by then.
CREATE OR ALTER PROCEDURE mailroom.resolve_delivery
  @p_workspace_id uniqueidentifier, @p_delivery_id uniqueidentifier, @p_decision nvarchar(4000),
  @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32) = 'resolved', @status nvarchar(16), @job_id uniqueidentifier,
    @bar nvarchar(32);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_delivery @p_workspace_id, @p_delivery_id, @status OUTPUT;
  SELECT @bar = reason FROM mailroom.barred_delivery
  WHERE id = @p_delivery_id AND reason <> 'destination_not_approved';

  IF @status IS NULL
    SET @outcome = 'not_found';
  ELSE IF @p_decision = 'resend' AND @status IN ('unknown', 'failed')
  BEGIN
    IF @bar IS NULL EXEC mailroom.resend_delivery @p_delivery_id, @p_correlation_id, @job_id OUTPUT;
    SET @outcome = COALESCE(@bar, @outcome);
  END;
  ELSE IF @p_decision IN ('delivered', 'failed') AND @status = 'unknown'
    EXEC mailroom.set_delivery_status @p_delivery_id, @p_decision, NULL, 'admin';
  ELSE IF @p_decision <> @status
    SET @outcome = 'not_held';
  COMMIT;
  SELECT @outcome AS outcome;
END;
GO

GRANT EXECUTE ON mailroom.resolve_delivery TO mailroom_api;
