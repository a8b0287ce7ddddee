-- Records stored bytes as a new document, or as the next version of p_document_id. The version
-- and its job commit together, in the place of the upload's row. Any other outcome discards the blob.
-- Null metadata changes nothing.
CREATE OR REPLACE FUNCTION accept_upload(
  p_workspace_id uuid, p_document_id uuid, p_name text, p_words json,
  p_external_id text, p_tags json, p_fields text,
  p_blob_id uuid, p_size bigint, p_sha256 text, p_content_type text,
  p_key_hash text, p_correlation_id uuid,
  OUT outcome text, OUT document_id uuid, OUT job_id uuid
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- Each new connection would otherwise plan every statement six times.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_document document;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  -- The key was checked before the bytes, which may have taken an hour.
  SELECT state INTO outcome FROM workspace_summary
  WHERE id = p_workspace_id AND state IN ('suspended', 'deleted');

  IF outcome IS NULL AND p_key_hash IS NOT NULL THEN
    SELECT CASE e.sha256 WHEN p_sha256 THEN 'replayed' ELSE 'key_reused' END, e.document_id
    INTO outcome, document_id FROM find_earlier_request(p_workspace_id, p_key_hash) e;
  END IF;
  IF outcome IS NULL AND p_document_id IS NOT NULL THEN
    IF (lock_document(p_document_id)).id IS NULL THEN outcome := 'not_found'; END IF;
  END IF;
  IF outcome IS NULL THEN
    DELETE FROM upload WHERE id = p_blob_id AND lease_until > clock_timestamp();
    IF NOT FOUND THEN outcome := 'expired'; END IF;
  END IF;
  IF outcome IS NOT NULL THEN
    PERFORM discard_upload(p_blob_id);
    RETURN;
  END IF;

  IF p_document_id IS NULL THEN
    INSERT INTO document (id, workspace_id, external_id, name, fields)
    VALUES (gen_random_uuid(), p_workspace_id, p_external_id, p_name, coalesce(p_fields, '{}'))
    RETURNING * INTO v_document;
    PERFORM set_tags_and_words(v_document, p_tags, p_words);
  ELSE
    UPDATE document SET current_version = current_version + 1, revision = revision + 1,
      external_id = coalesce(p_external_id, external_id), fields = coalesce(p_fields, fields),
      updated_at = now(), uploaded_at = now(), blocked_at = NULL
    WHERE id = p_document_id
    RETURNING * INTO v_document;
    PERFORM set_tags_and_words(v_document, p_tags, NULL);
  END IF;

  INSERT INTO blob (id, workspace_id, document_id, size, sha256, content_type)
  VALUES (p_blob_id, p_workspace_id, v_document.id, p_size, p_sha256, p_content_type);
  job_id := add_pending_version(v_document, 'upload', p_blob_id,
    CASE WHEN p_document_id IS NOT NULL THEN p_name END, p_correlation_id, NULL);

  IF p_key_hash IS NOT NULL THEN
    INSERT INTO idempotency_key (workspace_id, key_hash, document_id, sha256)
    VALUES (p_workspace_id, p_key_hash, v_document.id, p_sha256);
  END IF;
  outcome := 'accepted';
  document_id := v_document.id;
END $$;

GRANT EXECUTE ON FUNCTION accept_upload TO mailroom_api;
