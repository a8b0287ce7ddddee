-- The kind's row, provided that the map gives this kind to the calling login.
CREATE OR REPLACE FUNCTION own_job_kind(p_kind text) RETURNS job_kind
LANGUAGE plpgsql AS $$
DECLARE
  v_kind job_kind;
BEGIN
  SELECT * INTO v_kind FROM job_kind WHERE kind = p_kind;
  IF NOT FOUND OR NOT pg_has_role(session_user, v_kind.role_name, 'USAGE') THEN
    RAISE insufficient_privilege
      USING MESSAGE = format('permission denied: %s may not run %s jobs', session_user, p_kind);
  END IF;
  RETURN v_kind;
END $$;
