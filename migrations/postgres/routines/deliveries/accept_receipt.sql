-- One transaction: a verified receipt, the delivery that it settles, and its fact. A destination
-- speaks only for its own deliveries, and its first receipt on a sending stands.
CREATE OR REPLACE FUNCTION accept_receipt(
  p_workspace_id uuid, p_destination_id uuid, p_delivery_id uuid, p_message_id text,
  p_reported text, OUT outcome text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_delivery delivery := lock_delivery(p_workspace_id, p_delivery_id);
BEGIN
  IF v_delivery.destination_id IS DISTINCT FROM p_destination_id THEN
    outcome := 'not_found';
    RETURN;
  END IF;

  INSERT INTO delivery_receipt (workspace_id, delivery_id, message_id, outcome)
  VALUES (p_workspace_id, p_delivery_id, p_message_id, p_reported) ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    outcome := 'duplicate';
    RETURN;
  END IF;

  IF v_delivery.settled_by IS DISTINCT FROM 'receipt' THEN
    PERFORM set_delivery_status(p_delivery_id, p_reported, NULL, 'receipt');
  END IF;
  -- Its next attempt may be hours away, and would send nothing.
  PERFORM finish_job(j, 'succeeded') FROM job j WHERE j.id = v_delivery.job_id AND j.status = 'queued';
  PERFORM publish_fact(j, 'delivery.receipt_received', false, p_delivery_id, p_reported)
  FROM job j WHERE j.id = v_delivery.job_id;
  outcome := 'accepted';
END $$;

GRANT EXECUTE ON FUNCTION accept_receipt TO mailroom_api;
