-- An event of a job's: it has the job's subject, and the job's cause.
CREATE OR REPLACE FUNCTION append_job_event(
  p_job job, p_action text, p_subject_id uuid DEFAULT NULL, p_code text DEFAULT NULL,
  p_reason text DEFAULT NULL, p_attempt integer DEFAULT NULL, p_started_at timestamptz DEFAULT NULL,
  p_backlog_change integer DEFAULT 0
) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
  RETURN append_event(p_job.workspace_id, p_action, p_job.document_id, p_subject_id, p_code, p_reason,
    p_job.version_id, p_job.id, p_job.kind, p_job.cause_id, p_attempt, p_started_at, p_backlog_change);
END $$;
