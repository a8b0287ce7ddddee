-- A worker says that it will take the jobs of these kinds by itself for some seconds more, so that none
-- is announced, and learns which kinds have work. Zero seconds hands them back to the dispatcher.
CREATE OR REPLACE FUNCTION poll_jobs(p_kinds json, p_awake_seconds integer)
RETURNS TABLE (kind varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_awake interval := make_interval(secs => p_awake_seconds);
  v_kind job_kind;
BEGIN
  PERFORM enter_open_work(), commit_lazily();
  IF p_awake_seconds = 0 THEN PERFORM send_hint('mailroom_outbox'); END IF;

  FOR kind IN SELECT json_array_elements_text(p_kinds) LOOP
    v_kind := own_job_kind(kind);
    -- Most polls write nothing.
    UPDATE dispatch_turn t SET awake_until = now() + v_awake
    WHERE t.kind = v_kind.kind AND (p_awake_seconds = 0 OR t.awake_until < now() + v_awake * 0.6);
    IF v_kind.state = 'enabled' AND has_due_job(kind) THEN RETURN NEXT; END IF;
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION poll_jobs TO mailroom_worker;
