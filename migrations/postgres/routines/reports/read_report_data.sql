-- The only way to a report's data: under a claimed grant and the document's lock, at the revision
-- that the grant binds. The summary is null at any other. No row without the lease and the claim.
CREATE OR REPLACE FUNCTION read_report_data(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (summary text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_grant_id uuid := claimed_report_grant(v_job.id);
BEGIN
  IF v_grant_id IS NULL OR v_job.effect_started_at IS NOT NULL THEN RETURN; END IF;

  IF EXISTS (
    SELECT FROM report r JOIN document d ON d.id = r.document_id AND d.revision = r.resource_revision
    WHERE r.id = p_job_id
  ) THEN
    summary := read_case_summary(p_workspace_id, v_job.document_id);
    UPDATE report_execution SET excerpt_version_id = (summary::json #>> '{excerpt,versionId}')::uuid
    WHERE report_id = p_job_id;
    PERFORM note_grant_event(v_grant_id, 'execution_started', NULL, NULL);
  END IF;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION read_report_data TO mailroom_reporter;
