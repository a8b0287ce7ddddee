-- The one way in which a locked delivery's status changes. Its checks end, as does the alert of a
-- job that has already ended. Their budget stays spent.
CREATE OR REPLACE FUNCTION set_delivery_status(
  p_delivery_id uuid, p_status text, p_reason text, p_settled_by text
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job_id uuid;
BEGIN
  UPDATE delivery
  SET status = p_status, reason = p_reason, settled_by = p_settled_by, updated_at = now()
  WHERE id = p_delivery_id RETURNING job_id INTO v_job_id;
  PERFORM append_job_event(j, 'delivery.status_changed', p_delivery_id, p_status, p_reason)
  FROM job j WHERE j.id = v_job_id;
  UPDATE delivery_check SET in_background = false, job_id = NULL WHERE delivery_id = p_delivery_id;
  PERFORM resolve_job(v_job_id);
END $$;
