-- Marks the start of something that is unsafe to repeat. From here the job either completes or is
-- given up as outcome_unknown; it never runs again.
CREATE OR REPLACE FUNCTION begin_effect(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  UPDATE job SET effect_started_at = coalesce(effect_started_at, now()) WHERE id = v_job.id;
  held := FOUND;
END $$;

GRANT EXECUTE ON FUNCTION begin_effect TO mailroom_worker;
