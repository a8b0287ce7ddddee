-- Keeps the worker's own decision on its job's report.
CREATE OR ALTER PROCEDURE mailroom.record_reevaluation
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_decision nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF NOT EXISTS (SELECT 1 FROM mailroom.report WHERE id = @p_job_id) SET @held = 0;
  IF @held = 1
    EXEC mailroom.insert_report_decision @p_workspace_id, @p_job_id, 'worker', @p_decision;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.record_reevaluation TO mailroom_reporter;
