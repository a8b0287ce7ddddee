-- The ledger's entry for a publication that is in doubt. No row without the lease.
CREATE OR ALTER PROCEDURE mailroom.open_report_check
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT staging_id, artifact_id, sha256 FROM mailroom.report_execution
  WHERE @held = 1 AND check_job_id = @p_job_id;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.open_report_check TO mailroom_reporter;
