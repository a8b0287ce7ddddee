CREATE OR REPLACE FUNCTION create_workspace(p_name text)
RETURNS TABLE (id uuid, name varchar, created_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_id uuid := gen_random_uuid();
BEGIN
  PERFORM enter_workspace(v_id);
  RETURN QUERY INSERT INTO workspace AS w (id, name) VALUES (v_id, p_name)
  RETURNING w.id, w.name, w.created_at;
END $$;
