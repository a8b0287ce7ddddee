-- Leaves the evidence about a purged document only ids and digests. Its blobs are gone, so whatever
-- was in doubt is now known to have left nothing.
CREATE OR REPLACE FUNCTION erase_reports(p_document_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM move_grant(grant_id, 'Reconciling', 'FailedNoChange', 'document_deleted', NULL)
  FROM report WHERE document_id = p_document_id;

  UPDATE report_execution e SET erased_at = now(),
    resolution = coalesce(e.resolution, CASE g.status WHEN 'PartialCompleted' THEN 'discarded' END)
  FROM capability_grant g WHERE e.document_id = p_document_id AND g.job_id = e.report_id;
  UPDATE capability_grant SET signed = NULL
  WHERE job_id IN (SELECT id FROM report WHERE document_id = p_document_id);
  UPDATE report SET purpose_code = NULL WHERE document_id = p_document_id;
END $$;
