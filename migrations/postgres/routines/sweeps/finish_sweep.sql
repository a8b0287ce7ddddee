-- Called once the blobs, [{"name"}], are gone. Any that remain get another job from schedule_sweeps.
CREATE OR REPLACE FUNCTION finish_sweep(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_blobs json, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := v_job.event_type IS NOT DISTINCT FROM 'blobs.discarded';
  IF NOT held THEN RETURN; END IF;

  PERFORM forget_discarded_blobs(p_blobs);
  PERFORM finish_job(v_job, 'succeeded');
END $$;

GRANT EXECUTE ON FUNCTION finish_sweep TO mailroom_purger;
