CREATE OR REPLACE FUNCTION count_workspace_remains(
  p_workspace_id uuid, OUT documents bigint, OUT blobs bigint, OUT jobs bigint, OUT stalled boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  SELECT (SELECT count(*) FROM document WHERE workspace_id = p_workspace_id),
    (SELECT count(*) FROM stored_blob WHERE workspace_id = p_workspace_id),
    (SELECT count(*) FROM job WHERE workspace_id = p_workspace_id),
    EXISTS (SELECT FROM workspace WHERE id = p_workspace_id AND deleted_at IS NOT NULL)
      AND NOT EXISTS (SELECT FROM open_workspace_purge WHERE workspace_id = p_workspace_id)
  INTO documents, blobs, jobs, stalled;
END $$;

GRANT EXECUTE ON FUNCTION count_workspace_remains TO mailroom_api;
