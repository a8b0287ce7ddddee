-- The delivery-check kind's on_retry. A retry would be a read that was never admitted.
CREATE OR ALTER PROCEDURE mailroom.retry_delivery_check
  @p_job_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_outcome nvarchar(32) OUTPUT, @p_next_job_id uniqueidentifier OUTPUT
AS
BEGIN
  SELECT @p_outcome = 'needs_admission', @p_next_job_id = NULL;
END;
