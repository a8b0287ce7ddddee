-- For `migrate`: replaces the words of a document's name, and the parts of one of its texts.
CREATE OR REPLACE FUNCTION reindex_document(
  p_document_id uuid, p_words json, p_reading_id uuid, p_parts json
) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- Plans that are made while a table is new must still use its indexes once it has filled.
SET enable_seqscan = off SET jit = off AS $$
DECLARE
  v_document document;
  v_blob_id uuid;
BEGIN
  PERFORM enter_all_workspaces();
  SELECT * INTO v_document FROM document WHERE id = p_document_id;
  DELETE FROM name_index WHERE document_id = p_document_id;
  PERFORM set_tags_and_words(v_document, NULL, p_words);
  IF p_reading_id IS NULL THEN RETURN; END IF;

  UPDATE job_output SET part_count = json_array_length(p_parts)
  WHERE document_id = p_document_id AND reading_id = p_reading_id RETURNING blob_id INTO v_blob_id;
  DELETE FROM text_page WHERE reading_id = p_reading_id;
  PERFORM store_text_parts(v_document.workspace_id, p_document_id, v_blob_id, p_reading_id, p_parts);
END $$;
