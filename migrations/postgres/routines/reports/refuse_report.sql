-- Ends a job whose grant has expired or gone stale. That is no fault, so it raises no alert.
CREATE OR REPLACE FUNCTION refuse_report(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_reason text, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_grant_id uuid := (SELECT id FROM capability_grant WHERE job_id = v_job.id);
BEGIN
  held := v_grant_id IS NOT NULL AND v_job.effect_started_at IS NULL;
  IF NOT held THEN RETURN; END IF;

  PERFORM move_grant(v_grant_id, 'Issued',
    CASE p_reason WHEN 'grant_expired' THEN 'Expired' ELSE 'Superseded' END, p_reason, NULL);
  PERFORM move_grant(v_grant_id, 'Claimed', 'FailedNoChange', p_reason, NULL);
  v_job.last_error_category := p_reason;
  v_job.last_error_detail := NULL;
  PERFORM finish_job(v_job, 'cancelled');
END $$;

GRANT EXECUTE ON FUNCTION refuse_report TO mailroom_reporter;
