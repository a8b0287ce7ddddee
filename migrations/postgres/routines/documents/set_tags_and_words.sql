-- Replaces a locked document's tags and the words of its name. Null leaves either as it is.
CREATE OR REPLACE FUNCTION set_tags_and_words(p_document document, p_tags json, p_words json)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_words text;
BEGIN
  IF p_tags IS NOT NULL THEN
    DELETE FROM document_tag WHERE document_id = p_document.id;
    INSERT INTO document_tag (workspace_id, document_id, tag, position)
    SELECT p_document.workspace_id, p_document.id, t.tag, t.position
    FROM json_array_elements_text(p_tags) WITH ORDINALITY AS t (tag, position);
  END IF;

  IF p_words IS NOT NULL THEN
    v_words := array_to_string(ARRAY(SELECT json_array_elements_text(p_words)), ' ');
    -- A new document has no row yet, and an upload is spared the look.
    IF p_document.revision > 1 THEN DELETE FROM name_index WHERE document_id = p_document.id; END IF;
    INSERT INTO name_index (workspace_id, document_id, words, keys)
    VALUES (p_document.workspace_id, p_document.id, v_words, name_keys(p_document.workspace_id, v_words));
  END IF;
END $$;
