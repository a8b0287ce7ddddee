-- Returns the rows that are still this dispatcher's to send.
CREATE OR REPLACE FUNCTION renew_outbox_claim(p_token uuid, p_event_ids json, p_claim_seconds integer)
RETURNS TABLE (event_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_ids uuid[] := ARRAY(SELECT json_array_elements_text(p_event_ids));
  v_until timestamptz := now() + make_interval(secs => p_claim_seconds);
BEGIN
  PERFORM enter_all_workspaces(), commit_lazily();
  RETURN QUERY UPDATE outbox SET claim_until = v_until, due_at = v_until
  WHERE id = ANY (v_ids) AND claim_token = p_token
  RETURNING id;
END $$;

GRANT EXECUTE ON FUNCTION renew_outbox_claim TO mailroom_dispatcher;
