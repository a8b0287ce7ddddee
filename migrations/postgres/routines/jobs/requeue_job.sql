-- Puts the job back in the backlog until its due_at, and voids any dispatcher's claim on its row.
CREATE OR REPLACE FUNCTION requeue_job(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE job SET status = 'queued', lease_token = NULL, lease_until = NULL,
    due_at = p_job.due_at, unanswered = p_job.unanswered,
    last_error_category = p_job.last_error_category, last_error_detail = p_job.last_error_detail
  WHERE id = p_job.id;

  UPDATE outbox SET status = 'waiting', due_at = p_job.due_at, sends = 0, failures = 0,
    claim_token = NULL, claim_until = NULL
  WHERE id = p_job.event_id;
  PERFORM send_hint('mailroom_outbox');
END $$;
