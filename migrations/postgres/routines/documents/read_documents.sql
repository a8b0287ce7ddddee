-- Reads each of p_keys, [{"workspaceId", "id"}], inside its own workspace. One call serves every
-- request that is waiting for a verdict.
CREATE OR REPLACE FUNCTION read_documents(p_keys json, p_only_with_verdict boolean)
RETURNS SETOF document_summary
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- It would be planned again at every call, for the length of its array.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_workspace record;
  v_id uuid;
BEGIN
  FOR v_workspace IN
    SELECT k."workspaceId" AS id, array_agg(k.id) AS document_ids
    FROM json_to_recordset(p_keys) AS k ("workspaceId" uuid, id uuid) GROUP BY 1
  LOOP
    PERFORM enter_workspace(v_workspace.id);
    -- Most waiters have no verdict yet, and one index probe says so.
    FOR v_id IN
      SELECT wanted FROM unnest(v_workspace.document_ids) wanted
      WHERE NOT p_only_with_verdict OR (
        SELECT security_status NOT IN ('pending', 'scanning') FROM document_version
        WHERE document_id = wanted ORDER BY number DESC LIMIT 1)
    LOOP
      RETURN QUERY SELECT * FROM document_summary WHERE id = v_id;
    END LOOP;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION read_documents TO mailroom_api;
