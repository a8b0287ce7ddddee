-- Ends the job after a 2xx, or with no status if a receipt made sending needless. A receipt that
-- came first stands.
CREATE OR ALTER PROCEDURE mailroom.finish_delivery
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_response_status int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @delivery_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1 AND @p_response_status IS NOT NULL
  BEGIN
    UPDATE mailroom.delivery SET response_status = @p_response_status WHERE job_id = @p_job_id;
    SELECT @delivery_id = id FROM mailroom.delivery WHERE job_id = @p_job_id AND status = 'pending';
    IF @delivery_id IS NOT NULL
      EXEC mailroom.set_delivery_status @delivery_id, 'delivered', NULL, 'worker';
  END;
  IF @held = 1 EXEC mailroom.finish_job @p_job_id, 'succeeded';
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.finish_delivery TO mailroom_deliverer;
