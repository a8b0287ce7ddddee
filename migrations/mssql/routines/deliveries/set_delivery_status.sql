-- The one way in which a locked delivery's status changes. Its checks end, as does the alert of a
-- job that has already ended. Their budget stays spent.
CREATE OR ALTER PROCEDURE mailroom.set_delivery_status
  @p_delivery_id uniqueidentifier, @p_status nvarchar(4000), @p_reason nvarchar(4000),
  @p_settled_by nvarchar(4000)
AS
BEGIN
  DECLARE @job_id uniqueidentifier = (SELECT job_id FROM mailroom.delivery WHERE id = @p_delivery_id);
  UPDATE mailroom.delivery
  SET status = @p_status, reason = @p_reason, settled_by = @p_settled_by, updated_at = SYSUTCDATETIME()
  WHERE id = @p_delivery_id;
  EXEC mailroom.append_job_event @job_id, 'delivery.status_changed', @p_delivery_id, @p_status,
    @p_reason;
  UPDATE mailroom.delivery_check SET in_background = 0, job_id = NULL
  WHERE delivery_id = @p_delivery_id;
  EXEC mailroom.resolve_job @job_id;
END;
