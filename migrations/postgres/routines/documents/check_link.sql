-- What a link's signature cannot say. An upload link names its document's id, and is used once that
-- row exists: a deleted document keeps its row. A download link passes no id.
-- A link ends with the key that made it. One that was made with a token names no key.
CREATE OR REPLACE FUNCTION check_link(
  p_workspace_id uuid, p_document_id uuid, p_key_id uuid, OUT state text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  state := coalesce((SELECT w.state FROM workspace_summary w WHERE w.id = p_workspace_id), 'deleted');
  IF state = 'active'
    AND EXISTS (SELECT FROM api_key WHERE id = p_key_id AND revoked_at IS NOT NULL) THEN
    state := 'revoked';
  END IF;
  IF state = 'active' AND EXISTS (SELECT FROM document WHERE id = p_document_id) THEN
    state := 'used';
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION check_link TO mailroom_api;
