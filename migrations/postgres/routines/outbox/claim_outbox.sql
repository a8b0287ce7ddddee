-- Claims up to p_limit due rows of each kind, and returns so that no lock outlasts the call.
-- A claim moves due_at to its expiry: a dead dispatcher's rows simply fall due again.
CREATE OR REPLACE FUNCTION claim_outbox(
  p_token uuid, p_limit integer, p_claim_seconds integer
) RETURNS TABLE (
  event_id uuid, event_type varchar, workspace_id uuid, job_id uuid, kind varchar, purpose varchar,
  queue varchar, correlation_id uuid
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
#variable_conflict use_column
DECLARE
  v_kind job_kind;
  v_until timestamptz := now() + make_interval(secs => p_claim_seconds);
BEGIN
  PERFORM enter_all_workspaces(), commit_lazily();

  PERFORM fill_window(asleep) FROM unnest(ARRAY(
    SELECT k FROM job_kind k JOIN dispatch_turn t ON t.kind = k.kind AND t.awake_until <= now()
    WHERE k.state = 'enabled')) asleep
  WHERE has_due_job(asleep.kind);

  -- Most kinds have nothing to send, and one statement says so for all of them.
  FOR v_kind IN
    SELECT * FROM job_kind k
    WHERE (SELECT min(due_at) FROM outbox WHERE kind = k.kind AND status IN ('pending', 'dispatched'))
      <= now()
    ORDER BY kind
  LOOP
    RETURN QUERY
    UPDATE outbox o
    SET status = 'pending', claim_token = p_token, claim_until = v_until, due_at = v_until
    WHERE o.id = ANY (ARRAY(
      SELECT id FROM outbox
      WHERE kind = v_kind.kind AND status IN ('pending', 'dispatched') AND due_at <= now()
        AND (v_kind.state = 'enabled' OR purpose = 'needs_attention')
      ORDER BY due_at LIMIT p_limit FOR UPDATE SKIP LOCKED))
    RETURNING o.id, o.event_type, o.workspace_id, o.job_id, o.kind, o.purpose, v_kind.queue,
      (SELECT j.correlation_id FROM job j WHERE j.id = o.job_id);
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION claim_outbox TO mailroom_dispatcher;
