-- Ends the job with the artifact that it has published and read back.
CREATE OR ALTER PROCEDURE mailroom.complete_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_etag nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @grant_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  IF @held = 1
    AND EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id AND effect_started_at IS NOT NULL)
    EXEC mailroom.claimed_report_grant @p_job_id, @grant_id OUTPUT;
  SET @held = IIF(@grant_id IS NULL, 0, 1);

  IF @held = 1
  BEGIN
    EXEC mailroom.move_grant @grant_id, 'Claimed', 'Completed', NULL, NULL;
    EXEC mailroom.release_report @p_job_id, @p_etag;
    EXEC mailroom.finish_job @p_job_id, 'succeeded';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.complete_report TO mailroom_reporter;
