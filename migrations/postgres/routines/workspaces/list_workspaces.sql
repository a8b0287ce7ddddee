CREATE OR REPLACE FUNCTION list_workspaces()
RETURNS TABLE (id uuid, name varchar, created_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT w.id, w.name, w.created_at FROM workspace w ORDER BY w.created_at DESC, w.id;
END $$;
