-- Says where each of p_terms, [{"term", "inName", "inText", "keys"}], stands in each document that has
-- it. Hits are counted in a text's first 32 parts, whose length is `size`. `part` is the first that
-- holds the term, however late.
CREATE OR REPLACE FUNCTION match_documents(p_workspace_id uuid, p_ids json, p_terms json)
RETURNS TABLE (id uuid, term integer, is_in_name boolean, hits integer, size integer, part integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  -- Each OFFSET 0 keeps its subquery a lookup for one document, made once.
  RETURN QUERY SELECT * FROM (
    SELECT d.id, t.term, coalesce(strpos(d.name, t."inName") > 0, false) AS is_in_name,
      coalesce(h.hits, 0), coalesce(h.size, 0),
      coalesce(h.part, CASE WHEN d.part_count > 32
        THEN find_late_part(p_workspace_id, d.reading_id, t."inText", t.keys) END) AS part
    FROM (
      SELECT wanted::uuid AS id, s.reading_id, s.part_count,
        (SELECT n.words FROM name_index n WHERE n.document_id = wanted::uuid) AS name
      FROM json_array_elements_text(p_ids) wanted
      LEFT JOIN LATERAL (
        SELECT * FROM searchable_text WHERE document_id = wanted::uuid OFFSET 0) s ON true
      OFFSET 0) d
    CROSS JOIN json_to_recordset(p_terms) AS t (term integer, "inName" text, "inText" text, keys text)
    CROSS JOIN LATERAL (
      SELECT sum(c.hits)::integer AS hits, sum(c.size)::integer AS size,
        min(c.part) FILTER (WHERE c.hits > 0) AS part
      FROM (
        SELECT p.part, octet_length(p.words) AS size,
          (octet_length(p.words) - octet_length(replace(p.words, t."inText", '')))
            / octet_length(t."inText") AS hits
        FROM text_page p WHERE p.reading_id = d.reading_id AND p.part < 32 OFFSET 0) c) h
    OFFSET 0) m
  WHERE m.is_in_name OR m.part IS NOT NULL;
END $$;

GRANT EXECUTE ON FUNCTION match_documents TO mailroom_api;
