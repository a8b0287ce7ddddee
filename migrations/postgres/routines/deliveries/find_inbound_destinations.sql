-- What it takes to verify receipts, which come with no key and so with no workspace. Row-level
-- security shows only the destination that is presented.
CREATE OR REPLACE FUNCTION find_inbound_destinations(p_ids json)
RETURNS TABLE (id uuid, workspace_id uuid, sealed_secret varchar, old_sealed_secret varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_id uuid;
BEGIN
  FOR v_id IN SELECT json_array_elements_text(p_ids)::uuid LOOP
    PERFORM set_config('mailroom.destination_id', v_id::text, true);
    RETURN QUERY SELECT t.id, t.workspace_id, t.sealed_secret,
      CASE WHEN t.old_secret_until > now() THEN t.old_sealed_secret END
    FROM destination t
    WHERE t.id = v_id AND t.type = 'webhook' AND t.workspace_id IS NOT NULL AND t.deleted_at IS NULL;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION find_inbound_destinations TO mailroom_api;
