-- Gives a locked delivery a new job, on an admin's decision. Its id and body stay, and so does
-- any doubt: whatever becomes of the new job says nothing about the earlier request.
CREATE OR REPLACE FUNCTION resend_delivery(p_delivery delivery, p_correlation_id uuid) RETURNS uuid
LANGUAGE plpgsql AS $$
DECLARE
  v_job_id uuid := gen_random_uuid();
BEGIN
  PERFORM set_delivery_status(p_delivery.id, 'pending', NULL, NULL);
  PERFORM enqueue_job(p_delivery.workspace_id, v_job_id, 'delivery', 'delivery.requested',
    p_delivery.document_id, p_delivery.version_id, p_correlation_id, p_delivery.job_id,
    p_lane => p_delivery.destination_id,
    p_operator_only => p_delivery.destination_workspace_id IS NULL);
  UPDATE delivery SET job_id = v_job_id, in_doubt_since = NULL, response_status = NULL,
    has_lasting_doubt = p_delivery.status = 'unknown',
    earlier_attempts = earlier_attempts + (SELECT attempts FROM job WHERE id = p_delivery.job_id)
  WHERE id = p_delivery.id;
  UPDATE delivery_check SET observation = NULL, observed_at = NULL WHERE delivery_id = p_delivery.id;
  RETURN v_job_id;
END $$;
