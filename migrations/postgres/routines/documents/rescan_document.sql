-- A new version on the current one's bytes. Earlier verdicts and jobs stay as they were.
CREATE OR REPLACE FUNCTION rescan_document(
  p_workspace_id uuid, p_document_id uuid, p_key_hash text, p_correlation_id uuid,
  OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_document document;
  v_current document_version;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  IF EXISTS (SELECT FROM find_earlier_request(p_workspace_id, p_key_hash)) THEN
    outcome := 'replayed';
    RETURN;
  END IF;

  v_document := lock_document(p_document_id);
  SELECT * INTO v_current FROM document_version
  WHERE document_id = v_document.id AND number = v_document.current_version;
  IF NOT FOUND THEN
    outcome := 'not_found';
    RETURN;
  END IF;

  IF EXISTS (SELECT FROM blob WHERE id = v_current.blob_id AND found_malicious_at IS NOT NULL) THEN
    outcome := 'found_malicious';
    RETURN;
  END IF;

  job_id := add_rescan_version(v_current, p_correlation_id);

  IF p_key_hash IS NOT NULL THEN
    INSERT INTO idempotency_key (workspace_id, key_hash, document_id)
    VALUES (p_workspace_id, p_key_hash, v_document.id);
  END IF;
  outcome := 'accepted';
END $$;

GRANT EXECUTE ON FUNCTION rescan_document TO mailroom_api;
