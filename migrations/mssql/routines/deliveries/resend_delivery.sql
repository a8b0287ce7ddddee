-- Gives a locked delivery a new job, on an admin's decision. Its id and body stay, and so does
-- any doubt: whatever becomes of the new job says nothing about the earlier request.
CREATE OR ALTER PROCEDURE mailroom.resend_delivery
  @p_delivery_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_next_job_id uniqueidentifier OUTPUT
AS
BEGIN
  DECLARE @workspace_id uniqueidentifier, @document_id uniqueidentifier,
    @version_id uniqueidentifier, @job_id uniqueidentifier, @is_unknown bit,
    @destination_id uniqueidentifier, @is_platforms bit;
  SELECT @workspace_id = workspace_id, @document_id = document_id, @version_id = version_id,
    @job_id = job_id, @is_unknown = IIF(status = 'unknown', 1, 0), @destination_id = destination_id,
    @is_platforms = IIF(destination_workspace_id IS NULL, 1, 0)
  FROM mailroom.delivery WHERE id = @p_delivery_id;
  SET @p_next_job_id = NEWID();

  EXEC mailroom.set_delivery_status @p_delivery_id, 'pending', NULL, NULL;
  EXEC mailroom.enqueue_job @workspace_id, @p_next_job_id, 'delivery', 'delivery.requested',
    @document_id, @version_id, @p_correlation_id, @job_id, @p_lane = @destination_id,
    @p_operator_only = @is_platforms;
  UPDATE mailroom.delivery SET job_id = @p_next_job_id, in_doubt_since = NULL, response_status = NULL,
    has_lasting_doubt = @is_unknown,
    earlier_attempts = earlier_attempts + (SELECT j.attempts FROM mailroom.job j WHERE j.id = @job_id)
  WHERE id = @p_delivery_id;
  UPDATE mailroom.delivery_check SET observation = NULL, observed_at = NULL
  WHERE delivery_id = @p_delivery_id;
END;
