-- The report-check kind's on_retry.
CREATE OR REPLACE FUNCTION retry_report_check(
  p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql AS $$
BEGIN
  job_id := gen_random_uuid();
  PERFORM enqueue_job(p_job.workspace_id, job_id, p_job.kind, p_job.event_type, p_job.document_id,
    NULL, p_correlation_id, p_job.id);
  UPDATE report_execution SET check_job_id = job_id WHERE check_job_id = p_job.id;
  outcome := 'retried';
END $$;
