-- Ends a check with what it found under the artifact's name. Only a partial result keeps the alert
-- of the report's job open.
CREATE OR REPLACE FUNCTION reconcile_report(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_found text, p_etag text, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_grant capability_grant;
BEGIN
  SELECT g.* INTO v_grant FROM report_execution e JOIN capability_grant g ON g.job_id = e.report_id
  WHERE e.check_job_id = v_job.id AND g.status = 'Reconciling';
  held := FOUND;
  IF NOT held THEN RETURN; END IF;

  PERFORM move_grant(v_grant.id, 'Reconciling',
    CASE p_found WHEN 'intact' THEN 'Completed' WHEN 'absent' THEN 'FailedNoChange'
      ELSE 'PartialCompleted' END,
    concat('artifact_', p_found), NULL);
  IF p_found = 'intact' THEN PERFORM release_report(v_grant.job_id, p_etag); END IF;
  IF p_found IN ('intact', 'absent') THEN PERFORM resolve_job(v_grant.job_id); END IF;
  PERFORM finish_job(v_job, 'succeeded');
END $$;

GRANT EXECUTE ON FUNCTION reconcile_report TO mailroom_reporter;
