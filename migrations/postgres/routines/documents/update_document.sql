-- Stores an edit, provided that the document is still at the revision it was made from.
CREATE OR REPLACE FUNCTION update_document(
  p_workspace_id uuid, p_document_id uuid, p_revision integer,
  p_name text, p_words json, p_classification text, p_tags json, p_fields text,
  OUT updated boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_document document;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE document SET name = p_name, classification = p_classification, fields = p_fields,
    revision = revision + 1, updated_at = now()
  WHERE id = p_document_id AND revision = p_revision AND deleted_at IS NULL
  RETURNING * INTO v_document;

  updated := FOUND;
  IF NOT updated THEN RETURN; END IF;

  PERFORM set_tags_and_words(v_document, p_tags, p_words);
  PERFORM append_event(p_workspace_id, 'document.updated', p_document_id);
END $$;

GRANT EXECUTE ON FUNCTION update_document TO mailroom_api;
