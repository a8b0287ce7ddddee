-- Ends a check with what it found under the artifact's name. Only a partial result keeps the alert
-- of the report's job open.
CREATE OR ALTER PROCEDURE mailroom.reconcile_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_found nvarchar(4000), @p_etag nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @grant_id uniqueidentifier, @report_id uniqueidentifier,
    @reason nvarchar(4000) = CONCAT('artifact_', @p_found),
    @status nvarchar(16) = CASE @p_found WHEN 'intact' THEN 'Completed'
      WHEN 'absent' THEN 'FailedNoChange' ELSE 'PartialCompleted' END;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  SELECT @grant_id = g.id, @report_id = g.job_id
  FROM mailroom.report_execution e JOIN mailroom.capability_grant g ON g.job_id = e.report_id
  WHERE @held = 1 AND e.check_job_id = @p_job_id AND g.status = 'Reconciling';
  SET @held = IIF(@grant_id IS NULL, 0, 1);

  IF @held = 1
  BEGIN
    EXEC mailroom.move_grant @grant_id, 'Reconciling', @status, @reason, NULL;
    IF @p_found = 'intact' EXEC mailroom.release_report @report_id, @p_etag;
    IF @p_found IN ('intact', 'absent') EXEC mailroom.resolve_job @report_id;
    EXEC mailroom.finish_job @p_job_id, 'succeeded';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.reconcile_report TO mailroom_reporter;
