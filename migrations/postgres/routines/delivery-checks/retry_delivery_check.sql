-- The delivery-check kind's on_retry. A retry would be a read that was never admitted.
CREATE OR REPLACE FUNCTION retry_delivery_check(
  p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid
)
LANGUAGE plpgsql AS $$
BEGIN
  outcome := 'needs_admission';
END $$;
