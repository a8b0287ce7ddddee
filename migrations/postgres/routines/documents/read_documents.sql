-- Reads each of p_keys, [{"workspaceId", "id"}], inside its own workspace. One call serves every
-- request that is waiting for a verdict.
CREATE OR REPLACE FUNCTION read_documents(p_keys json, p_only_with_verdict boolean)
RETURNS SETOF document_summary
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_key record;
BEGIN
  FOR v_key IN SELECT * FROM json_to_recordset(p_keys) AS k ("workspaceId" uuid, id uuid) LOOP
    PERFORM enter_workspace(v_key."workspaceId");
    -- Most waiters have no verdict yet, and one index probe says so.
    CONTINUE WHEN p_only_with_verdict AND (
      SELECT security_status IN ('pending', 'scanning') FROM document_version
      WHERE document_id = v_key.id ORDER BY number DESC LIMIT 1);
    RETURN QUERY SELECT * FROM document_summary WHERE id = v_key.id;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION read_documents TO mailroom_api;
