-- Records stored bytes as the new document that an upload link named. Of uploads that race, the
-- primary key lets one in, and the blobs of the others are discarded.
CREATE OR REPLACE FUNCTION accept_linked_upload(
  p_workspace_id uuid, p_document_id uuid, p_name text, p_words json, p_external_id text,
  p_blob_id uuid, p_size bigint, p_sha256 text, p_content_type text, p_correlation_id uuid,
  OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_document document;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  -- Again, since the bytes may have taken an hour.
  outcome := coalesce((SELECT state FROM workspace_summary WHERE id = p_workspace_id), 'deleted');

  IF outcome = 'active' THEN
    PERFORM FROM upload WHERE id = p_blob_id AND lease_until > clock_timestamp() FOR UPDATE;
    IF NOT FOUND THEN outcome := 'expired'; END IF;
  END IF;
  IF outcome = 'active' THEN
    INSERT INTO document (id, workspace_id, external_id, name, fields)
    VALUES (p_document_id, p_workspace_id, p_external_id, p_name, '{}')
    ON CONFLICT DO NOTHING RETURNING * INTO v_document;
    IF NOT FOUND THEN outcome := 'used'; END IF;
  END IF;
  IF outcome <> 'active' THEN
    PERFORM discard_upload(p_blob_id);
    RETURN;
  END IF;

  DELETE FROM upload WHERE id = p_blob_id;
  PERFORM set_tags_and_words(v_document, NULL, p_words);
  INSERT INTO blob (id, workspace_id, document_id, size, sha256, content_type)
  VALUES (p_blob_id, p_workspace_id, p_document_id, p_size, p_sha256, p_content_type);
  job_id := add_pending_version(v_document, 'upload', p_blob_id, NULL, p_correlation_id, NULL);
  outcome := 'accepted';
END $$;

GRANT EXECUTE ON FUNCTION accept_linked_upload TO mailroom_api;
