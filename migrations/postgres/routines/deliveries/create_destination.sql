CREATE OR REPLACE FUNCTION create_destination(
  p_workspace_id uuid, p_id uuid, p_name text, p_type text, p_url text, p_check_url text,
  p_idempotent boolean, p_approved boolean, p_sealed_secret text
) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  INSERT INTO destination
    (id, workspace_id, name, type, url, check_url, idempotent, approved, sealed_secret)
  VALUES (p_id, p_workspace_id, p_name, p_type, p_url, p_check_url, p_idempotent, p_approved,
    p_sealed_secret);
  PERFORM append_event(p_workspace_id, 'destination.created', p_subject_id => p_id);
END $$;

GRANT EXECUTE ON FUNCTION create_destination TO mailroom_api;
