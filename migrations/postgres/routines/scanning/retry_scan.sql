-- The scan kind's on_retry: a rescan, and only while the job's version is the current one.
CREATE OR REPLACE FUNCTION retry_scan(
  p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql AS $$
DECLARE
  v_version document_version;
BEGIN
  SELECT v.* INTO v_version FROM document_version v JOIN document d ON d.id = v.document_id
  WHERE v.id = p_job.version_id AND v.number = d.current_version;

  IF NOT FOUND THEN
    outcome := 'superseded';
  ELSIF EXISTS (SELECT FROM blob WHERE id = v_version.blob_id AND found_malicious_at IS NOT NULL) THEN
    outcome := 'found_malicious';
  ELSE
    job_id := add_rescan_version(v_version, p_correlation_id);
    outcome := 'retried';
  END IF;
END $$;
