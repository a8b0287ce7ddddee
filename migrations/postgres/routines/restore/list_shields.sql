CREATE OR REPLACE FUNCTION list_shields()
RETURNS TABLE (container varchar, name varchar, shielded_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT s.container, s.name, s.shielded_at FROM shielded_blob s
  ORDER BY s.container, s.name;
END $$;
