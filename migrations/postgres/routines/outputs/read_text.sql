-- The next parts of a version's text, through the gate.
CREATE OR REPLACE FUNCTION read_text(p_workspace_id uuid, p_version_id uuid, p_from integer)
RETURNS TABLE (reading_id uuid, part_count integer, number integer, source varchar, text text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT p.reading_id, p.part_count, p.number, p.source, p.text FROM gated_text_page p
  WHERE p.version_id = p_version_id AND p.part >= p_from AND p.part < p_from + 128 ORDER BY p.part;
END $$;

GRANT EXECUTE ON FUNCTION read_text TO mailroom_api;
