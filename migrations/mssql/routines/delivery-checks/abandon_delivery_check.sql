-- The delivery-check kind's on_abandon. A lost read harms nothing, so it leaves no alert open.
CREATE OR ALTER PROCEDURE mailroom.abandon_delivery_check
  @p_job_id uniqueidentifier
AS
BEGIN
  UPDATE mailroom.delivery_check
  SET job_id = NULL, observation = 'unavailable', observed_at = SYSUTCDATETIME()
  WHERE job_id = @p_job_id;
  UPDATE mailroom.job SET resolved_at = SYSUTCDATETIME() WHERE id = @p_job_id;
END;
