CREATE OR REPLACE FUNCTION list_protected_orphans()
RETURNS TABLE (container varchar, name varchar, protected_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT s.container, s.name, s.protected_at FROM protected_orphan s
  ORDER BY s.container, s.name;
END $$;
