-- The stored job and its signed grant, for the worker to hold against each other. No row without
-- the lease; nulls if the job has no report or no grant.
CREATE OR ALTER PROCEDURE mailroom.open_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT SYSUTCDATETIME() AS read_at, j.event_type AS operation, r.document_id AS resource_id,
    j.correlation_id, g.id AS grant_id, g.signed, r.decision_id, r.requested_by, r.resource_revision,
    r.report_type, r.format, r.destination_id, r.purpose_code, r.intent_digest, r.intent_version
  FROM mailroom.job j
  LEFT JOIN mailroom.report r ON r.id = j.id AND r.document_id = j.document_id
  LEFT JOIN mailroom.capability_grant g ON g.job_id = j.id AND g.id = r.grant_id
  WHERE @held = 1 AND j.id = @p_job_id;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.open_report TO mailroom_reporter;
