-- Records each send in p_results, [{"eventId", "error"}], on the rows that the token still holds.
CREATE OR REPLACE FUNCTION finalize_outbox(p_token uuid, p_results json, p_grace_seconds integer)
RETURNS TABLE (event_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_result record;
  v_kind text;
BEGIN
  PERFORM enter_all_workspaces(), commit_lazily();

  FOR v_result IN SELECT * FROM json_to_recordset(p_results) AS r ("eventId" uuid, error text) LOOP
    IF v_result.error IS NULL THEN
      PERFORM note_dispatch(id) FROM outbox WHERE id = v_result."eventId" AND claim_token = p_token;
      UPDATE outbox SET claim_token = NULL, claim_until = NULL,
        status = CASE purpose WHEN 'wake_up' THEN 'dispatched' ELSE 'done' END,
        sends = sends + 1, failures = 0, last_error = NULL, dispatched_at = now(),
        due_at = now() + doubling_delay(p_grace_seconds, sends, 4)
      WHERE id = v_result."eventId" AND claim_token = p_token
      RETURNING id, kind INTO event_id, v_kind;
      IF FOUND THEN PERFORM pg_notify('mailroom_queue_' || v_kind, ''); END IF;
    ELSE
      -- The row keeps its place in the window, so an outage does not churn the whole backlog.
      UPDATE outbox SET claim_token = NULL, claim_until = NULL,
        failures = failures + 1, last_error = left(v_result.error, 300),
        due_at = now() + doubling_delay(1, failures, 4)
      WHERE id = v_result."eventId" AND claim_token = p_token
      RETURNING id INTO event_id;
    END IF;
    IF event_id IS NOT NULL THEN RETURN NEXT; END IF;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION finalize_outbox TO mailroom_dispatcher;
