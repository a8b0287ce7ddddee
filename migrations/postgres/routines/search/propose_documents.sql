-- The next documents, newest first, that the indexes file under every one of p_terms. It may name too
-- many, and knows nothing of the gate: match_documents decides.
CREATE OR REPLACE FUNCTION propose_documents(
  p_workspace_id uuid, p_terms json, p_before_time timestamptz, p_before_id uuid, p_limit integer
) RETURNS TABLE (id uuid, created_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_generic_plan SET work_mem = '32MB' AS $$
DECLARE
  v_term record;
  v_filed uuid[];
  v_ids uuid[];
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  FOR v_term IN SELECT * FROM json_to_recordset(p_terms) AS t ("inName" text, keys text) LOOP
    PERFORM search_for('text_index', p_workspace_id, string_to_array(v_term.keys, ' '));
    PERFORM search_for('name_index', p_workspace_id,
      ARRAY[left(v_term."inName", 12) || '*', ltrim(right(v_term."inName", 12)) || '*']);
    v_filed := ARRAY(SELECT document_id FROM text_index UNION ALL SELECT document_id FROM name_index);
    v_ids := ARRAY(SELECT unnest(v_filed) INTERSECT SELECT unnest(coalesce(v_ids, v_filed)));
    -- Checking so few costs less than looking up another term.
    EXIT WHEN cardinality(v_ids) < 100;
  END LOOP;

  RETURN QUERY SELECT d.id, d.created_at::timestamptz
  FROM unnest(v_ids) filed, LATERAL (SELECT * FROM document c WHERE c.id = filed OFFSET 0) d
  WHERE (d.created_at, d.id) < (p_before_time, p_before_id)
  ORDER BY d.created_at DESC, d.id DESC LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION propose_documents TO mailroom_api;
