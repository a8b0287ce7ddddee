-- The operator's decision on a partial result. Given the ETag of an intact staging blob, that blob
-- becomes the artifact; given none, the report is discarded. The grant stays as it ended.
CREATE OR REPLACE FUNCTION settle_report(
  p_workspace_id uuid, p_job_id uuid, p_staging_etag text, OUT settled boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_resolution text := CASE WHEN p_staging_etag IS NULL THEN 'discarded' ELSE 'completed' END;
  v_grant_id uuid;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  SELECT r.grant_id INTO v_grant_id FROM report r
  JOIN capability_grant g ON g.id = r.grant_id AND g.status = 'PartialCompleted'
  WHERE r.id = p_job_id;
  settled := (lock_document((SELECT document_id FROM report WHERE id = p_job_id))).id IS NOT NULL;

  UPDATE report_execution SET resolution = v_resolution
  WHERE report_id = p_job_id AND resolution IS NULL AND v_grant_id IS NOT NULL AND settled;
  settled := FOUND;
  IF NOT settled THEN RETURN; END IF;

  PERFORM note_grant_event(v_grant_id, 'settled', v_resolution, NULL);
  PERFORM resolve_job(p_job_id);
  IF p_staging_etag IS NOT NULL THEN
    UPDATE report_execution SET artifact_id = staging_id, staging_id = artifact_id
    WHERE report_id = p_job_id;
    PERFORM release_report(p_job_id, p_staging_etag);
  END IF;
END $$;
