-- A job, in the caller's transaction. The schedule's version script explains the options.
-- One row serves for the request and the job, if the caller names the request's action. A retry has
-- the cause of the job before it.
CREATE OR REPLACE FUNCTION enqueue_job(
  p_workspace_id uuid, p_job_id uuid, p_kind text, p_event_type text,
  p_document_id uuid, p_version_id uuid, p_correlation_id uuid, p_retry_of uuid,
  p_not_before timestamptz DEFAULT NULL, p_low_priority boolean DEFAULT false,
  p_lane uuid DEFAULT '00000000-0000-0000-0000-000000000000', p_is_live boolean DEFAULT true,
  p_remainder text DEFAULT NULL, p_must_finish boolean DEFAULT false,
  p_operator_only boolean DEFAULT false, p_pinned boolean DEFAULT false,
  p_cause_id bigint DEFAULT NULL, p_action text DEFAULT 'job.queued'
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_queued_id bigint;
BEGIN
  IF p_retry_of IS NOT NULL THEN
    SELECT cause_id INTO p_cause_id FROM job WHERE id = p_retry_of;
  END IF;
  v_queued_id := append_event(p_workspace_id, p_action, p_document_id, p_version_id => p_version_id,
    p_job_id => p_job_id, p_kind => p_kind, p_cause_id => p_cause_id, p_backlog_change => 1,
    p_code => CASE WHEN p_retry_of IS NOT NULL THEN 'retry' END);

  INSERT INTO job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
    correlation_id, retry_of, max_attempts, due_at, low_priority, lane, is_live, remainder,
    must_finish, operator_only, pinned, cause_id)
  SELECT p_job_id, p_workspace_id, kind, p_document_id, p_version_id, ordered_id(), p_event_type,
    p_correlation_id, p_retry_of, max_attempts, greatest(now(), p_not_before), p_low_priority, p_lane,
    p_is_live, p_remainder, p_must_finish, p_operator_only, p_pinned,
    coalesce(p_cause_id, v_queued_id)
  FROM job_kind WHERE kind = p_kind;
  IF NOT FOUND THEN
    RAISE EXCEPTION 'The job kind % is not provisioned. Run `mailroom provision`.', p_kind;
  END IF;
  PERFORM hint_work(p_kind);
END $$;
