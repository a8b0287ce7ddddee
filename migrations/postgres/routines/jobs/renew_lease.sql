CREATE OR REPLACE FUNCTION renew_lease(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_lease_seconds integer, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  UPDATE job SET lease_until = clock_timestamp() + make_interval(secs => p_lease_seconds)
  WHERE id = v_job.id;
  held := FOUND;
END $$;

GRANT EXECUTE ON FUNCTION renew_lease TO mailroom_worker;
