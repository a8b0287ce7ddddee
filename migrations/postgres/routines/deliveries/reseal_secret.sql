-- For the operator: the same secret under another key, unless an admin has ended it meanwhile.
CREATE OR REPLACE FUNCTION reseal_secret(p_id uuid, p_before text, p_after text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  UPDATE destination SET sealed_secret = p_after WHERE id = p_id AND sealed_secret = p_before;
  UPDATE destination SET old_sealed_secret = p_after WHERE id = p_id AND old_sealed_secret = p_before;
END $$;
