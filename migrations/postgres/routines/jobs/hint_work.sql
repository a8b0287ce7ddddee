-- Says that a kind may have work: to its workers if one is awake, or else to the dispatcher.
CREATE OR REPLACE FUNCTION hint_work(p_kind text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM send_hint(CASE WHEN awake_until > now() THEN 'mailroom_jobs_' || p_kind ELSE 'mailroom_outbox' END)
  FROM dispatch_turn WHERE kind = p_kind;
END $$;
