-- Reads each of p_keys, [{"workspaceId", "id"}], inside its own workspace. One call serves every
-- request that is waiting for a verdict.
CREATE OR REPLACE FUNCTION read_documents(p_keys json, p_only_with_verdict boolean)
RETURNS SETOF document_summary
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- It would be planned again at every call, for the length of its array.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_workspace record;
  v_ids uuid[];
BEGIN
  FOR v_workspace IN
    SELECT k."workspaceId" AS id, array_agg(k.id) AS document_ids
    FROM json_to_recordset(p_keys) AS k ("workspaceId" uuid, id uuid) GROUP BY 1
  LOOP
    PERFORM enter_workspace(v_workspace.id);
    v_ids := v_workspace.document_ids;
    IF p_only_with_verdict THEN
      -- Most waiters have no verdict yet, and one index probe says so.
      v_ids := ARRAY(
        SELECT wanted FROM unnest(v_ids) wanted WHERE (
          SELECT security_status NOT IN ('pending', 'scanning') FROM document_version
          WHERE document_id = wanted ORDER BY number DESC LIMIT 1));
      CONTINUE WHEN cardinality(v_ids) = 0;
    END IF;
    -- The view costs more to start than to run, so it starts once. OFFSET keeps it a lookup by id.
    RETURN QUERY SELECT summary.* FROM unnest(v_ids) wanted,
      LATERAL (SELECT * FROM document_summary WHERE id = wanted OFFSET 0) summary;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION read_documents TO mailroom_api;
