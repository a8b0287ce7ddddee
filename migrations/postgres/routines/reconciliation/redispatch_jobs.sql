-- Has lost wake-ups sent again. It changes no job, so at worst it causes a duplicate message.
-- p_depths is [{"kind", "depth"}] for the queues that answered.
CREATE OR REPLACE FUNCTION redispatch_jobs(
  p_grace_seconds integer, p_depths json, p_limit integer, OUT redispatched integer
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_cutoff timestamptz := now() - make_interval(secs => p_grace_seconds);
  v_count integer;
BEGIN
  PERFORM enter_all_workspaces();

  -- No wake-up is on its way. It joins the backlog, so that the window holds.
  INSERT INTO outbox AS o (id, workspace_id, job_id, kind, purpose, event_type, status, due_at)
  SELECT j.event_id, j.workspace_id, j.id, j.kind, 'wake_up', j.event_type, 'waiting', j.due_at
  FROM job j
  WHERE (j.status = 'queued' OR (j.status = 'running' AND j.lease_until < v_cutoff))
    AND coalesce((SELECT w.status FROM outbox w WHERE w.id = j.event_id), 'done') = 'done'
  ORDER BY j.id LIMIT p_limit
  ON CONFLICT (job_id, purpose) DO UPDATE
  SET status = 'waiting', due_at = excluded.due_at, sends = 0, failures = 0
  WHERE o.status = 'done';
  GET DIAGNOSTICS redispatched = ROW_COUNT;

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
  GET DIAGNOSTICS v_count = ROW_COUNT;

  redispatched := redispatched + v_count;
  IF redispatched > 0 THEN PERFORM send_hint('mailroom_outbox'); END IF;
END $$;

GRANT EXECUTE ON FUNCTION redispatch_jobs TO mailroom_repairer;
