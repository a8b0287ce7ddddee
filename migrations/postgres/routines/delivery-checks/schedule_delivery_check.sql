-- Offers the enrolled delivery that is longest due for admission: one a minute, however many
-- replicas ask. While the kind is paused, no budget is spent on checks that could not run.
CREATE OR REPLACE FUNCTION schedule_delivery_check() RETURNS TABLE (delivery_id uuid, outcome text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_due delivery_check;
BEGIN
  PERFORM FROM check_schedule WHERE next_at <= now() FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;

  SELECT * INTO v_due FROM delivery_check
  WHERE in_background AND background_due_at <= now() AND cooldown_until <= now() AND job_id IS NULL
    AND EXISTS (SELECT FROM job_kind WHERE kind = 'delivery-check' AND state = 'enabled')
  ORDER BY background_due_at LIMIT 1;
  IF NOT FOUND THEN RETURN; END IF;

  UPDATE check_schedule SET next_at = now() + interval '60 seconds';
  delivery_id := v_due.delivery_id;
  outcome := (admit_delivery_check(v_due.workspace_id, v_due.delivery_id, NULL, true)).outcome;
  -- Its document is deleted. Left enrolled, it would hold up the rest until the purge.
  UPDATE delivery_check c SET in_background = false
  WHERE c.delivery_id = v_due.delivery_id AND outcome = 'not_found';
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION schedule_delivery_check TO mailroom_deliverer;
