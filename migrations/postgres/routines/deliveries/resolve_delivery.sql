-- An admin's decision on a delivery that is unknown. One that has failed may be resent too, unless
-- it could not be sent. An approval that is off is no such bar, since it may be on again by then.
CREATE OR REPLACE FUNCTION resolve_delivery(
  p_workspace_id uuid, p_delivery_id uuid, p_decision text, p_correlation_id uuid, OUT outcome text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_delivery delivery := lock_delivery(p_workspace_id, p_delivery_id);
  v_bar text := (SELECT reason FROM barred_delivery
    WHERE id = p_delivery_id AND reason <> 'destination_not_approved');
BEGIN
  outcome := 'resolved';
  IF v_delivery.id IS NULL THEN
    outcome := 'not_found';
  ELSIF p_decision = 'resend' AND v_delivery.status IN ('unknown', 'failed') THEN
    IF v_bar IS NULL THEN PERFORM resend_delivery(v_delivery, p_correlation_id); END IF;
    outcome := coalesce(v_bar, outcome);
  ELSIF p_decision IN ('delivered', 'failed') AND v_delivery.status = 'unknown' THEN
    PERFORM set_delivery_status(v_delivery.id, p_decision, NULL, 'admin');
  ELSIF p_decision <> v_delivery.status THEN
    outcome := 'not_held';
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION resolve_delivery TO mailroom_api;
