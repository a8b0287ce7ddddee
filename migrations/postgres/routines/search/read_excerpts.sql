-- The text of each of p_parts, [{"id", "part"}], with as much of the next part as its words cover.
CREATE OR REPLACE FUNCTION read_excerpts(p_workspace_id uuid, p_parts json)
RETURNS TABLE (id uuid, page integer, text text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT wanted.id, e.number, e.text
  FROM json_to_recordset(p_parts) AS wanted (id uuid, part integer), LATERAL (
    SELECT p.number, p.text || coalesce((
      SELECT left(n.text, 1000) FROM text_page n
      WHERE n.reading_id = p.reading_id AND n.part = p.part + 1 AND n.number = p.number), '') AS text
    FROM searchable_text s JOIN text_page p ON p.reading_id = s.reading_id AND p.part = wanted.part
    WHERE s.document_id = wanted.id OFFSET 0) e;
END $$;

GRANT EXECUTE ON FUNCTION read_excerpts TO mailroom_api;
