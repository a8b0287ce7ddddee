-- Stores an edit, provided that the destination is still at the revision it was made from. A null
-- secret keeps the one that it has.
CREATE OR REPLACE FUNCTION update_destination(
  p_workspace_id uuid, p_id uuid, p_revision integer, p_name text, p_url text, p_check_url text,
  p_idempotent boolean, p_approved boolean, p_sealed_secret text, p_keep_old_seconds integer,
  OUT updated boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE destination SET name = p_name, url = p_url, check_url = p_check_url,
    idempotent = p_idempotent, approved = p_approved,
    withdrawn_at = CASE WHEN p_approved THEN withdrawn_at ELSE now() END,
    revision = revision + 1, updated_at = now()
  WHERE workspace_id = p_workspace_id AND id = p_id AND revision = p_revision AND deleted_at IS NULL;
  updated := FOUND;
  IF NOT updated THEN RETURN; END IF;

  PERFORM replace_secret(p_id, p_sealed_secret, p_keep_old_seconds);
  PERFORM append_event(p_workspace_id, 'destination.updated', p_subject_id => p_id);
END $$;

GRANT EXECUTE ON FUNCTION update_destination TO mailroom_api;
