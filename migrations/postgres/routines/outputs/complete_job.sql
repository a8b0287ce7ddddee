-- Ends a job that has no routine of its own, with its output or its reason for having none.
CREATE OR REPLACE FUNCTION complete_job(
  p_workspace_id uuid, p_job_id uuid, p_token uuid,
  p_body text, p_skip_reason text, p_skip_detail text, p_handler_revision integer,
  OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- Each new connection would otherwise plan every statement six times.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;

  PERFORM store_output(v_job, p_handler_revision, p_body => p_body, p_skip_reason => p_skip_reason,
    p_skip_detail => p_skip_detail);
END $$;

GRANT EXECUTE ON FUNCTION complete_job TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker, mailroom_extractor;
