-- For `migrate`: the next p_limit live documents, with a row for each of their texts.
CREATE OR REPLACE FUNCTION list_names_and_texts(p_after uuid, p_limit integer)
RETURNS TABLE (id uuid, name varchar, reading uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT d.id, d.name, o.reading_id
  FROM (
    SELECT c.id, c.name FROM document c WHERE c.deleted_at IS NULL AND (p_after IS NULL OR c.id > p_after)
    ORDER BY c.id LIMIT p_limit) d
  LEFT JOIN job_output o ON o.document_id = d.id AND o.reading_id IS NOT NULL
  ORDER BY d.id;
END $$;
