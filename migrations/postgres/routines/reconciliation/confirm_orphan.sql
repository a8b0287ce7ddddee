-- The last word before a blob is deleted. The workspace must be visible, so that neither another
-- installation's database nor a policy that hides rows can make a blob look unreferenced.
CREATE OR REPLACE FUNCTION confirm_orphan(
  p_container text, p_workspace_id uuid, p_blob_id uuid, OUT confirmed boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  confirmed := EXISTS (SELECT FROM workspace_summary WHERE id = p_workspace_id)
    AND NOT EXISTS (SELECT FROM stored_blob
      WHERE container = p_container AND workspace_id = p_workspace_id AND blob_id = p_blob_id)
    AND NOT EXISTS (SELECT FROM protected_orphan
      WHERE container = p_container AND name = p_workspace_id || '/' || p_blob_id);
END $$;

GRANT EXECUTE ON FUNCTION confirm_orphan TO mailroom_orphan_deleter;
