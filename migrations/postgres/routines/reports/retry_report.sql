-- The report kind's on_retry. A new job needs a new grant, and only a request can get one.
CREATE OR REPLACE FUNCTION retry_report(
  p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql AS $$
BEGIN
  outcome := 'needs_new_request';
END $$;
