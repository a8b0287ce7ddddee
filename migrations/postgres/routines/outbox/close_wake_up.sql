-- The wake-up has done its work: free its place in the window for the next in the backlog.
CREATE OR REPLACE FUNCTION close_wake_up(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE outbox SET status = 'done', claim_token = NULL, claim_until = NULL
  WHERE id = p_job.event_id AND status <> 'done';

  -- The order keeps it on the index. Given a long backlog, EXISTS would read through finished rows.
  IF FOUND AND (SELECT true FROM outbox WHERE kind = p_job.kind AND status = 'waiting'
    ORDER BY yields, workspace_id, due_at LIMIT 1) THEN
    PERFORM send_hint('mailroom_outbox');
  END IF;
END $$;
