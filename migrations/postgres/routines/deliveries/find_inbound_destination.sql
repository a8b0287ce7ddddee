-- What it takes to verify a receipt, which comes with no key and so with no workspace.
CREATE OR REPLACE FUNCTION find_inbound_destination(p_id uuid)
RETURNS TABLE (workspace_id uuid, sealed_secret varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM set_config('mailroom.destination_id', p_id::text, true);
  RETURN QUERY SELECT t.workspace_id, t.sealed_secret
  FROM destination t WHERE t.id = p_id AND t.type = 'webhook' AND t.workspace_id IS NOT NULL;
END $$;

GRANT EXECUTE ON FUNCTION find_inbound_destination TO mailroom_api;
