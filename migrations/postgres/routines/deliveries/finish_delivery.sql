-- Ends the job after a 2xx, or with no status if a receipt made sending needless. A receipt that
-- came first stands.
CREATE OR REPLACE FUNCTION finish_delivery(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_response_status integer, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_delivery delivery;
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;

  UPDATE delivery SET response_status = p_response_status
  WHERE job_id = v_job.id AND p_response_status IS NOT NULL RETURNING * INTO v_delivery;
  IF v_delivery.status = 'pending' THEN
    PERFORM set_delivery_status(v_delivery.id, 'delivered', NULL, 'worker');
  END IF;
  PERFORM finish_job(v_job, 'succeeded');
END $$;

GRANT EXECUTE ON FUNCTION finish_delivery TO mailroom_deliverer;
