-- The job's grant, if the job's latest attempt holds the claim on it.
CREATE OR ALTER PROCEDURE mailroom.claimed_report_grant
  @p_job_id uniqueidentifier, @p_grant_id uniqueidentifier OUTPUT
AS
BEGIN
  SET @p_grant_id = (
    SELECT g.id FROM mailroom.capability_grant g
    JOIN mailroom.report_execution e ON e.id = g.execution_id
    JOIN mailroom.job j ON j.id = g.job_id AND j.attempts = e.attempt
    WHERE g.job_id = @p_job_id AND g.status = 'Claimed');
END;
