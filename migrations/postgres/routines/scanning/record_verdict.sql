-- The verdict, the end of its job and the subscribers' jobs, in one transaction.
CREATE OR REPLACE FUNCTION record_verdict(
  p_workspace_id uuid, p_job_id uuid, p_token uuid,
  p_status text, p_reason text, p_signature text, p_etag text,
  p_engine_name text, p_engine_version text, p_signature_version text,
  OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_blob_id uuid;
BEGIN
  IF p_status NOT IN ('clean', 'malicious', 'unscannable')
    OR (p_status = 'clean' AND p_etag IS NULL) THEN
    RAISE EXCEPTION 'A verdict is clean (with the ETag that was read), malicious or unscannable.';
  END IF;

  UPDATE document_version SET security_status = p_status, reason = p_reason,
    signature = p_signature, engine_name = p_engine_name, engine_version = p_engine_version,
    signature_version = p_signature_version, scanned_at = now()
  WHERE id = v_job.version_id AND job_id = v_job.id
  RETURNING blob_id INTO v_blob_id;
  held := FOUND;
  IF NOT held THEN RETURN; END IF;

  IF p_status = 'clean' THEN
    UPDATE blob SET scanned_etag = p_etag WHERE id = v_blob_id;
    -- The development engine calls real malware clean, so it cannot clear anything.
    UPDATE blob SET found_malicious_at = NULL, appeal_job_id = NULL
    WHERE id = v_blob_id AND appeal_job_id = v_job.id AND p_engine_name <> 'development';
  ELSIF p_status = 'malicious' THEN
    -- It ends any appeal too: when two scans disagree, the mark stands whichever ends last.
    UPDATE blob SET found_malicious_at = coalesce(found_malicious_at, now()), appeal_job_id = NULL
    WHERE id = v_blob_id;
  END IF;

  PERFORM finish_job(v_job, 'succeeded');
  PERFORM publish_verdict(v_job);
END $$;

GRANT EXECUTE ON FUNCTION record_verdict TO mailroom_scanner;
