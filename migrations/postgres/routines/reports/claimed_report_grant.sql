-- The job's grant, if the job's latest attempt holds the claim on it.
CREATE OR REPLACE FUNCTION claimed_report_grant(p_job_id uuid) RETURNS uuid
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT g.id FROM capability_grant g
    JOIN report_execution e ON e.id = g.execution_id
    JOIN job j ON j.id = g.job_id AND j.attempts = e.attempt
    WHERE g.job_id = p_job_id AND g.status = 'Claimed');
END $$;
