-- The delivery kind's on_retry. Retries are made in bulk, so one never decides a doubt: that takes
-- resolve_delivery.
CREATE OR REPLACE FUNCTION retry_delivery(
  p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql AS $$
DECLARE
  v_delivery delivery;
BEGIN
  SELECT * INTO v_delivery FROM delivery d WHERE d.job_id = p_job.id;

  IF NOT FOUND OR v_delivery.status = 'delivered' OR v_delivery.settled_by <> 'worker' THEN
    outcome := 'already_settled';
  ELSIF v_delivery.in_doubt_since IS NOT NULL
    AND NOT (SELECT idempotent FROM destination WHERE id = v_delivery.destination_id) THEN
    outcome := 'outcome_unknown';
  ELSE
    job_id := resend_delivery(v_delivery, p_correlation_id);
    -- The doubt is from before the new job's first attempt, so no refusal of one lifts it.
    UPDATE delivery SET in_doubt_since = 0
    WHERE id = v_delivery.id AND v_delivery.status = 'unknown';
    outcome := 'retried';
  END IF;
END $$;
