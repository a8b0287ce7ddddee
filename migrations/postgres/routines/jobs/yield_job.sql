-- Has a new job wait behind those that do not yield. fill_window says how far.
CREATE OR REPLACE FUNCTION yield_job(p_job_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE outbox SET yields = true WHERE job_id = p_job_id;
END $$;
