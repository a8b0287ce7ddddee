-- Revokes the grant and ends its job, unless a claim or the clock came first.
CREATE OR REPLACE FUNCTION revoke_report(
  p_workspace_id uuid, p_job_id uuid, p_actor text, OUT revoked boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_job(p_workspace_id, p_job_id);
  v_grant_id uuid := (SELECT id FROM capability_grant WHERE job_id = p_job_id AND status = 'Issued');
BEGIN
  PERFORM move_grant(v_grant_id, 'Issued', 'Revoked', 'revoked', p_actor);
  revoked := EXISTS (SELECT FROM capability_grant WHERE id = v_grant_id AND status = 'Revoked');
  IF v_grant_id IS NOT NULL AND v_job.status IN ('queued', 'running') THEN
    PERFORM abandon_job(v_job, 'cancelled');
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION revoke_report TO mailroom_api;
