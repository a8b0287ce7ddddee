-- What has been applied, and which roles each routine's file grants it to. Every app asks as it
-- starts, so this is where one that is too old is turned away, even if it names no version.
CREATE OR REPLACE FUNCTION describe_schema(p_built_for integer DEFAULT 0)
RETURNS TABLE (type varchar, name varchar, grantees varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_oldest_served integer := (SELECT max(left(s.name, 4)::integer) FROM schema_script s
    WHERE s.type = 'version' AND s.name LIKE '%-breaking');
BEGIN
  IF p_built_for < v_oldest_served THEN
    RAISE EXCEPTION 'This build is too old for the schema, which serves only apps built for version % or later. Deploy the release that migrated it.',
      v_oldest_served USING ERRCODE = 'MR426';
  END IF;
  RETURN QUERY SELECT s.type, s.name, s.grantees FROM schema_script s;
END $$;

GRANT EXECUTE ON FUNCTION describe_schema TO mailroom_process;
