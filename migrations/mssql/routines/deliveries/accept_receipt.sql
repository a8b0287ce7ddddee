-- One transaction: a verified receipt, the delivery that it settles, and its fact. A destination
-- speaks only for its own deliveries, and its first receipt on a sending stands.
CREATE OR ALTER PROCEDURE mailroom.accept_receipt
  @p_workspace_id uniqueidentifier, @p_destination_id uniqueidentifier,
  @p_delivery_id uniqueidentifier, @p_message_id nvarchar(4000), @p_reported nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32) = 'accepted', @status nvarchar(16), @settled_by nvarchar(16),
    @job_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_delivery @p_workspace_id, @p_delivery_id, @status OUTPUT;
  SELECT @job_id = job_id, @settled_by = settled_by FROM mailroom.delivery
  WHERE @status IS NOT NULL AND id = @p_delivery_id AND destination_id = @p_destination_id;

  IF @job_id IS NULL
    SET @outcome = 'not_found';
  ELSE IF EXISTS (SELECT 1 FROM mailroom.delivery_receipt
    WHERE delivery_id = @p_delivery_id AND message_id = @p_message_id)
    SET @outcome = 'duplicate';
  ELSE
  BEGIN
    INSERT INTO mailroom.delivery_receipt (workspace_id, delivery_id, message_id, outcome)
    VALUES (@p_workspace_id, @p_delivery_id, @p_message_id, @p_reported);
    IF @settled_by IS NULL OR @settled_by <> 'receipt'
      EXEC mailroom.set_delivery_status @p_delivery_id, @p_reported, NULL, 'receipt';
    -- Its next attempt may be hours away, and would send nothing.
    IF EXISTS (SELECT 1 FROM mailroom.job WHERE id = @job_id AND status = 'queued')
      EXEC mailroom.finish_job @job_id, 'succeeded';
    EXEC mailroom.publish_fact @job_id, 'delivery.receipt_received', 0, @p_delivery_id, @p_reported;
  END;
  COMMIT;
  SELECT @outcome AS outcome;
END;
GO

GRANT EXECUTE ON mailroom.accept_receipt TO mailroom_api;
