-- The delivery kind's on_retry. Retries are made in bulk, so one never decides a doubt: that takes
-- resolve_delivery.
CREATE OR ALTER PROCEDURE mailroom.retry_delivery
  @p_job_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_outcome nvarchar(32) OUTPUT, @p_next_job_id uniqueidentifier OUTPUT
AS
BEGIN
  DECLARE @delivery_id uniqueidentifier, @status nvarchar(16);
  SET @p_outcome = 'already_settled';

  SELECT @delivery_id = d.id, @status = d.status, @p_outcome = CASE
    WHEN d.status = 'delivered' OR d.settled_by <> 'worker' THEN 'already_settled'
    WHEN b.reason <> 'destination_not_approved' THEN b.reason
    WHEN (d.status = 'unknown' OR d.in_doubt_since IS NOT NULL) AND t.idempotent = 0
      THEN 'outcome_unknown'
    ELSE 'retried'
  END
  FROM mailroom.delivery d JOIN mailroom.destination t ON t.id = d.destination_id
  LEFT JOIN mailroom.barred_delivery b ON b.id = d.id
  WHERE d.job_id = @p_job_id;

  IF @p_outcome = 'retried'
    EXEC mailroom.resend_delivery @delivery_id, @p_correlation_id, @p_next_job_id OUTPUT;
  -- Unlike a resend, it counts on idempotence from its first attempt on.
  IF @p_outcome = 'retried' AND @status = 'unknown'
    UPDATE mailroom.delivery SET in_doubt_since = 0 WHERE id = @delivery_id;
END;
