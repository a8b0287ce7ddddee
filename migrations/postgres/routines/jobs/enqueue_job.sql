-- A job and its one wake-up row, in the caller's transaction.
CREATE OR REPLACE FUNCTION enqueue_job(
  p_workspace_id uuid, p_job_id uuid, p_kind text, p_event_type text,
  p_document_id uuid, p_version_id uuid, p_correlation_id uuid, p_retry_of uuid
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_event_id uuid := ordered_id();
BEGIN
  INSERT INTO job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
    correlation_id, retry_of, max_attempts)
  SELECT p_job_id, p_workspace_id, kind, p_document_id, p_version_id, v_event_id, p_event_type,
    p_correlation_id, p_retry_of, max_attempts
  FROM job_kind WHERE kind = p_kind;
  IF NOT FOUND THEN
    RAISE EXCEPTION 'The job kind % is not provisioned. Run `mailroom provision`.', p_kind;
  END IF;

  INSERT INTO outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
  VALUES (v_event_id, p_workspace_id, p_job_id, p_kind, 'wake_up', p_event_type, 'waiting');
  PERFORM send_hint('mailroom_outbox');
END $$;
