-- The last look at the document and the destination. Then it commits, before the artifact is
-- written, which bytes it will hold. This is the job's effect, so the job never runs again.
CREATE OR REPLACE FUNCTION begin_publication(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_size integer, p_sha256 text,
  p_content_type text
)
RETURNS TABLE (outcome text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_grant_id uuid := claimed_report_grant(v_job.id);
BEGIN
  IF v_grant_id IS NULL THEN RETURN; END IF;

  SELECT CASE
    WHEN v_job.effect_started_at IS NOT NULL THEN 'begun'
    WHEN d.revision <> r.resource_revision THEN 'resource_stale'
    WHEN t.revision = c.destination_revision THEN 'begun'
    ELSE 'destination_stale'
  END INTO outcome
  FROM report r
  JOIN document d ON d.id = r.document_id
  JOIN destination t ON t.id = r.destination_id
  JOIN report_execution e ON e.report_id = r.id
  JOIN report_decision c ON c.id = e.decision_id
  WHERE r.id = p_job_id;

  IF outcome = 'begun' AND v_job.effect_started_at IS NULL THEN
    UPDATE report_execution SET size = p_size, sha256 = p_sha256, content_type = p_content_type
    WHERE report_id = p_job_id;
    UPDATE job SET effect_started_at = now() WHERE id = p_job_id;
    PERFORM note_grant_event(v_grant_id, 'publication_begun', NULL, NULL);
  END IF;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION begin_publication TO mailroom_reporter;
