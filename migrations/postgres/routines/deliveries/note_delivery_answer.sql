-- Records an answer that was no success. A refusal lifts the doubt about this attempt, and no other.
CREATE OR REPLACE FUNCTION note_delivery_answer(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_response_status integer, p_refused boolean
) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  UPDATE delivery SET response_status = p_response_status, updated_at = now(),
    in_doubt_since = CASE WHEN p_refused THEN nullif(in_doubt_since, v_job.attempts) ELSE in_doubt_since END
  WHERE job_id = v_job.id;
  IF FOUND AND p_refused THEN PERFORM retract_effect(v_job); END IF;
END $$;

GRANT EXECUTE ON FUNCTION note_delivery_answer TO mailroom_deliverer;
