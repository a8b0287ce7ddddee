-- The delivery kind's on_abandon. A request that may have taken effect leaves it unknown, unless an
-- idempotent destination answered every request, and the last with an error.
CREATE OR ALTER PROCEDURE mailroom.abandon_delivery
  @p_job_id uniqueidentifier
AS
BEGIN
  DECLARE @delivery_id uniqueidentifier, @category nvarchar(64), @is_unknown bit;
  SELECT @delivery_id = d.id, @category = j.last_error_category,
    @is_unknown = IIF(j.effect_started_at IS NOT NULL OR d.has_lasting_doubt = 1
      OR (d.in_doubt_since IS NOT NULL AND (t.idempotent = 0 OR COALESCE(d.response_status, 0) < 500)),
      1, 0)
  FROM mailroom.delivery d
  JOIN mailroom.destination t ON t.id = d.destination_id
  JOIN mailroom.job j ON j.id = d.job_id
  WHERE d.job_id = @p_job_id AND d.status = 'pending';

  IF @delivery_id IS NULL
    -- A receipt has settled it, so nobody need look.
    UPDATE mailroom.job SET resolved_at = SYSUTCDATETIME() WHERE id = @p_job_id;
  ELSE IF @is_unknown = 1
    EXEC mailroom.set_delivery_status @delivery_id, 'unknown', @category, NULL;
  ELSE
  BEGIN
    EXEC mailroom.set_delivery_status @delivery_id, 'failed', @category, 'worker';
    -- It was held back on purpose, so there is nothing to mend.
    IF @category IN ('content_blocked', 'destination_not_approved', 'destination_deleted')
      UPDATE mailroom.job SET resolved_at = SYSUTCDATETIME() WHERE id = @p_job_id;
  END;
END;
