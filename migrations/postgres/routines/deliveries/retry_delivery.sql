-- The delivery kind's on_retry. Retries are made in bulk, so one never decides a doubt: that takes
-- resolve_delivery.
CREATE OR REPLACE FUNCTION retry_delivery(
  p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql AS $$
DECLARE
  v_delivery delivery;
  v_bar text := (SELECT b.reason FROM barred_delivery b
    WHERE b.job_id = p_job.id AND b.reason <> 'destination_not_approved');
BEGIN
  SELECT * INTO v_delivery FROM delivery d WHERE d.job_id = p_job.id;

  IF NOT FOUND OR v_delivery.status = 'delivered' OR v_delivery.settled_by <> 'worker' THEN
    outcome := 'already_settled';
  ELSIF v_bar IS NOT NULL THEN
    outcome := v_bar;
  ELSIF (v_delivery.status = 'unknown' OR v_delivery.in_doubt_since IS NOT NULL)
    AND NOT (SELECT idempotent FROM destination WHERE id = v_delivery.destination_id) THEN
    outcome := 'outcome_unknown';
  ELSE
    job_id := resend_delivery(v_delivery, p_correlation_id);
    -- Unlike a resend, it counts on idempotence from its first attempt on.
    UPDATE delivery SET in_doubt_since = 0
    WHERE id = v_delivery.id AND v_delivery.status = 'unknown';
    outcome := 'retried';
  END IF;
END $$;
