CREATE OR REPLACE FUNCTION require_output(p_job job, p_output text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM job_kind WHERE kind = p_job.kind AND output = p_output) THEN
    RAISE insufficient_privilege
      USING MESSAGE = format('permission denied: %s jobs store no %s', p_job.kind, p_output);
  END IF;
END $$;
