-- A null changes nothing. Nor does anything change a deleted workspace.
CREATE OR REPLACE FUNCTION update_workspace(p_workspace_id uuid, p_name text, p_suspended boolean)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE workspace SET name = coalesce(p_name, name), suspended = coalesce(p_suspended, suspended)
  WHERE id = p_workspace_id AND deleted_at IS NULL;
END $$;

GRANT EXECUTE ON FUNCTION update_workspace TO mailroom_api;
