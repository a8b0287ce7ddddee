-- Ends the job with the artifact that it has published and read back.
CREATE OR REPLACE FUNCTION complete_report(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_etag text, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_grant_id uuid := claimed_report_grant(v_job.id);
BEGIN
  held := v_grant_id IS NOT NULL AND v_job.effect_started_at IS NOT NULL;
  IF NOT held THEN RETURN; END IF;

  PERFORM move_grant(v_grant_id, 'Claimed', 'Completed', NULL, NULL);
  PERFORM release_report(p_job_id, p_etag);
  PERFORM finish_job(v_job, 'succeeded');
END $$;

GRANT EXECUTE ON FUNCTION complete_report TO mailroom_reporter;
