-- Rows are keyed by login, so a process cannot speak for another app.
CREATE OR REPLACE FUNCTION record_heartbeat(
  p_instance_id uuid, p_app text, p_status text, p_waiting_for text, p_engine text
) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM commit_lazily();
  UPDATE heartbeat SET status = p_status, waiting_for = p_waiting_for, seen_at = now()
  WHERE login = session_user AND instance_id = p_instance_id;

  IF NOT FOUND THEN
    DELETE FROM heartbeat WHERE seen_at < now() - interval '1 day';
    INSERT INTO heartbeat (login, instance_id, app, status, waiting_for, engine)
    VALUES (session_user, p_instance_id, p_app, p_status, p_waiting_for, p_engine)
    ON CONFLICT DO NOTHING;
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION record_heartbeat TO mailroom_process;
