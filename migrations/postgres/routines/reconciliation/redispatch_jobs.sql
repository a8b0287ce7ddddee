-- Has lost wake-ups sent again. It changes no job, so at worst it causes a duplicate message.
-- p_depths is [{"kind", "depth"}] for the queues that answered.
CREATE OR REPLACE FUNCTION redispatch_jobs(
  p_grace_seconds integer, p_depths json, p_limit integer, OUT redispatched integer
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_cutoff timestamptz := now() - make_interval(secs => p_grace_seconds);
BEGIN
  PERFORM enter_all_workspaces();

  -- A queue that holds as many messages as were sent has lost none, and more would only pile up.
  UPDATE outbox SET due_at = now()
  WHERE id = ANY (ARRAY(
    SELECT o.id FROM outbox o JOIN job_kind k ON k.kind = o.kind AND k.state = 'enabled'
    WHERE o.status = 'dispatched' AND o.dispatched_at < v_cutoff AND o.due_at > now()
      AND o.kind NOT IN (
        SELECT q.kind FROM json_to_recordset(p_depths) AS q (kind text, depth integer)
        WHERE q.depth >= (
          SELECT count(*) FROM outbox sent WHERE sent.kind = q.kind AND sent.status = 'dispatched'))
    LIMIT p_limit FOR UPDATE OF o SKIP LOCKED));
  GET DIAGNOSTICS redispatched = ROW_COUNT;
  IF redispatched > 0 THEN PERFORM send_hint('mailroom_outbox'); END IF;
END $$;

GRANT EXECUTE ON FUNCTION redispatch_jobs TO mailroom_repairer;
