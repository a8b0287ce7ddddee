-- The ledger's entry for a publication that is in doubt. No row without the lease.
CREATE OR REPLACE FUNCTION open_report_check(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (staging_id uuid, artifact_id uuid, sha256 varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT e.staging_id, e.artifact_id, e.sha256
  FROM report_execution e WHERE e.check_job_id = v_job.id;
END $$;

GRANT EXECUTE ON FUNCTION open_report_check TO mailroom_reporter;
