-- The verdict, the end of its job and the subscribers' jobs, in one transaction. p_status is the
-- engine's word; what is recorded, and returned, is `rejected` if the upload policy refuses the file.
CREATE OR REPLACE FUNCTION record_verdict(
  p_workspace_id uuid, p_job_id uuid, p_token uuid,
  p_status text, p_reason text, p_signature text, p_etag text,
  p_engine_name text, p_engine_version text, p_signature_version text,
  p_content_type text, p_active_content boolean,
  OUT held boolean, OUT security_status text, OUT reason text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- Each new connection would otherwise plan every statement six times.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_blob record;
  v_rejection text;
BEGIN
  IF p_status NOT IN ('clean', 'malicious', 'unscannable')
    OR (p_status = 'clean' AND p_etag IS NULL) THEN
    RAISE EXCEPTION 'A verdict is clean (with the ETag that was read), malicious or unscannable.';
  END IF;

  -- The document's lock keeps all of this as it is, so a plain upload can be spared the rare writes.
  SELECT b.id, b.content_type, b.refusal, b.appeal_job_id, v.number, v.policy_revision INTO v_blob
  FROM document_version v JOIN blob b ON b.id = v.blob_id
  WHERE v.id = v_job.version_id AND v.job_id = v_job.id;
  held := FOUND;
  IF NOT held THEN RETURN; END IF;

  IF v_blob.content_type <> p_content_type THEN
    UPDATE blob SET content_type = p_content_type WHERE id = v_blob.id;
    -- A worker may have passed over the bytes for the type that they were taken for.
    DELETE FROM job_output WHERE blob_id = v_blob.id AND skip_reason IS NOT NULL;
  END IF;
  IF v_blob.policy_revision IS NOT NULL THEN
    v_rejection := judge_upload(v_job.version_id, p_status, p_active_content);
  END IF;
  security_status := CASE WHEN v_rejection IS NULL THEN p_status ELSE 'rejected' END;
  reason := coalesce(v_rejection, p_reason);

  UPDATE document_version SET security_status = record_verdict.security_status,
    reason = record_verdict.reason, signature = p_signature, engine_name = p_engine_name,
    engine_version = p_engine_version, signature_version = p_signature_version, scanned_at = now()
  WHERE id = v_job.version_id;

  -- Rescans can end out of order, and the one that was asked for last decides.
  IF p_status <> 'malicious' AND v_blob.refusal IS DISTINCT FROM reason THEN
    UPDATE blob SET refusal = record_verdict.reason
    WHERE id = v_blob.id AND NOT EXISTS (
      SELECT FROM document_version later
      WHERE later.document_id = v_job.document_id AND later.number > v_blob.number
        AND later.blob_id = v_blob.id AND later.engine_name IS NOT NULL
        AND later.security_status <> 'malicious');
  END IF;

  IF p_status = 'clean' THEN
    UPDATE blob SET scanned_etag = p_etag, cleared_at = now(),
      generation = (note_signatures(p_engine_name, p_engine_version, p_signature_version)).generation
    WHERE id = v_blob.id;
    -- No other engine knows real malware, so no other can say that a finding was false.
    IF v_blob.appeal_job_id = v_job.id AND p_engine_name = 'clamav' THEN
      UPDATE blob SET found_malicious_at = NULL, appeal_job_id = NULL, rescan_signature = NULL
      WHERE id = v_blob.id AND appeal_job_id = v_job.id;
      PERFORM pass_on_mark(v_job);
    END IF;
  ELSIF p_status = 'malicious' THEN
    -- It ends any appeal too: when two scans disagree, the mark stands whichever ends last.
    UPDATE blob SET found_malicious_at = coalesce(found_malicious_at, now()), appeal_job_id = NULL
    WHERE id = v_blob.id;
    PERFORM pass_on_mark(v_job);
  END IF;

  PERFORM finish_job(v_job, 'succeeded');
  PERFORM publish_verdict(v_job);
END $$;

GRANT EXECUTE ON FUNCTION record_verdict TO mailroom_scanner;
