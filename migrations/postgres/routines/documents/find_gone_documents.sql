-- Those of p_keys, [{"workspaceId", "id"}], that are deleted or expired, and so will have no verdict.
CREATE OR REPLACE FUNCTION find_gone_documents(p_keys json)
RETURNS TABLE (workspace_id uuid, id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- It would be planned again at every call, for the length of its array.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_workspace record;
BEGIN
  FOR v_workspace IN
    SELECT k."workspaceId" AS id, array_agg(k.id) AS document_ids
    FROM json_to_recordset(p_keys) AS k ("workspaceId" uuid, id uuid) GROUP BY 1
  LOOP
    PERFORM enter_workspace(v_workspace.id);
    -- A subquery, since a join could be planned as a scan of the workspace.
    RETURN QUERY SELECT v_workspace.id, wanted FROM unnest(v_workspace.document_ids) wanted
    WHERE (SELECT d.id FROM live_document d WHERE d.id = wanted) IS NULL;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION find_gone_documents TO mailroom_api;
