-- Makes a locked document's next version from an earlier one's bytes, and returns its scan job.
CREATE OR REPLACE FUNCTION add_rescan_version(p_version document_version, p_correlation_id uuid)
RETURNS uuid
LANGUAGE plpgsql AS $$
DECLARE
  v_document document;
  v_retry_of uuid;
BEGIN
  -- Rescanning is how a scan is retried, so it resolves the alert of one that gave no verdict.
  SELECT id INTO v_retry_of FROM job
  WHERE id = p_version.job_id AND status IN ('needs_attention', 'cancelled');
  PERFORM resolve_job(v_retry_of);

  UPDATE document SET current_version = current_version + 1, revision = revision + 1,
    updated_at = now()
  WHERE id = p_version.document_id
  RETURNING * INTO v_document;
  RETURN add_pending_version(v_document, 'rescan', p_version.blob_id, p_version.file_name,
    p_correlation_id, v_retry_of);
END $$;
