-- What has been applied, and which roles each routine's file grants it to.
CREATE OR REPLACE FUNCTION describe_schema()
RETURNS TABLE (type varchar, name varchar, grantees varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT s.type, s.name, s.grantees FROM schema_script s;
END $$;

GRANT EXECUTE ON FUNCTION describe_schema TO mailroom_process;
