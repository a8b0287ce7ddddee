-- Puts the job back in the backlog until its due_at, to be taken or announced afresh.
CREATE OR REPLACE FUNCTION requeue_job(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE job SET status = 'queued', lease_token = NULL, lease_until = NULL, reserved_until = NULL,
    due_at = p_job.due_at, unanswered = p_job.unanswered,
    last_error_category = p_job.last_error_category, last_error_detail = p_job.last_error_detail
  WHERE id = p_job.id;
  PERFORM close_wake_up(p_job), hint_work(p_job.kind);
END $$;
