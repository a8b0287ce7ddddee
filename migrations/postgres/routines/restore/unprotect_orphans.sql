-- Leaves one blob to orphan deletion, or all of them if none is named.
CREATE OR REPLACE FUNCTION unprotect_orphans(p_container text, p_name text, OUT lifted integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  DELETE FROM protected_orphan WHERE p_name IS NULL OR (container = p_container AND name = p_name);
  GET DIAGNOSTICS lifted = ROW_COUNT;
END $$;
