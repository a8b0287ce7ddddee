-- Stores and indexes p_parts, [{"part", "number", "source", "text", "words", "keys"}]. A part that is
-- there already is left as it is, so a call whose answer was lost can be made again.
CREATE OR REPLACE FUNCTION store_text_parts(
  p_workspace_id uuid, p_document_id uuid, p_blob_id uuid, p_reading_id uuid, p_parts json
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_prefix text := key_prefix(p_workspace_id);
  v_part record;
BEGIN
  FOR v_part IN SELECT * FROM json_to_recordset(p_parts)
    AS p (part integer, number integer, source text, text text, words text, keys text)
  LOOP
    INSERT INTO text_page (workspace_id, document_id, blob_id, reading_id, part, number, source, text, words)
    VALUES (p_workspace_id, p_document_id, p_blob_id, p_reading_id, v_part.part, v_part.number,
      v_part.source, v_part.text, v_part.words)
    ON CONFLICT DO NOTHING;
    CONTINUE WHEN NOT FOUND OR v_part.keys = '';

    -- The reading's own key is for find_late_part.
    INSERT INTO text_index (workspace_id, document_id, reading_id, part, keys)
    VALUES (p_workspace_id, p_document_id, p_reading_id, v_part.part, array_to_tsvector(string_to_array(
      v_prefix || replace('@' || p_reading_id || ' ' || v_part.keys, ' ', ' ' || v_prefix), ' ')));
  END LOOP;
END $$;
