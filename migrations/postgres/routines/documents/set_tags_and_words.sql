-- Replaces a locked document's tags and the words of its name. Null leaves either as it is.
CREATE OR REPLACE FUNCTION set_tags_and_words(p_document document, p_tags json, p_words json)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF p_tags IS NOT NULL THEN
    DELETE FROM document_tag WHERE document_id = p_document.id;
    INSERT INTO document_tag (workspace_id, document_id, tag, position)
    SELECT p_document.workspace_id, p_document.id, t.tag, t.position
    FROM json_array_elements_text(p_tags) WITH ORDINALITY AS t (tag, position);
  END IF;

  IF p_words IS NOT NULL THEN
    DELETE FROM name_word WHERE document_id = p_document.id;
    INSERT INTO name_word (workspace_id, document_id, word)
    SELECT p_document.workspace_id, p_document.id, json_array_elements_text(p_words);
  END IF;
END $$;
