-- Records a failed attempt. A null delay says that trying again cannot help.
CREATE OR REPLACE FUNCTION fail_job(
  p_workspace_id uuid, p_job_id uuid, p_token uuid,
  p_category text, p_detail text, p_unanswered boolean, p_retry_in_ms integer, OUT outcome text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  IF v_job.id IS NULL THEN
    outcome := 'lease_lost';
    RETURN;
  END IF;
  v_job := fail_attempt(v_job, p_category, p_detail);

  IF p_retry_in_ms IS NULL OR v_job.attempts >= v_job.max_attempts
    OR v_job.effect_started_at IS NOT NULL THEN
    PERFORM give_up_job(v_job);
    outcome := 'given_up';
  ELSE
    v_job.unanswered := p_unanswered;
    v_job.due_at := clock_timestamp() + p_retry_in_ms * interval '1 millisecond';
    PERFORM requeue_job(v_job);
    outcome := 'retry_scheduled';
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION fail_job TO mailroom_worker;
