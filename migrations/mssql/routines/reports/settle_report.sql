-- The operator's decision on a partial result. Given the ETag of an intact staging blob, that blob
-- becomes the artifact; given none, the report is discarded. The grant stays as it ended.
CREATE OR ALTER PROCEDURE mailroom.settle_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_staging_etag nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @resolution nvarchar(16) = IIF(@p_staging_etag IS NULL, 'discarded', 'completed'),
    @grant_id uniqueidentifier, @document_id uniqueidentifier, @current_version int, @settled int;
  BEGIN TRANSACTION;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT @grant_id = r.grant_id, @document_id = r.document_id FROM mailroom.report r
  JOIN mailroom.capability_grant g ON g.id = r.grant_id AND g.status = 'PartialCompleted'
  WHERE r.id = @p_job_id;
  EXEC mailroom.lock_document @document_id, @current_version OUTPUT;

  UPDATE mailroom.report_execution SET resolution = @resolution
  WHERE report_id = @p_job_id AND resolution IS NULL AND @current_version IS NOT NULL;
  SET @settled = @@ROWCOUNT;

  IF @settled = 1
  BEGIN
    EXEC mailroom.note_grant_event @grant_id, 'settled', @resolution, NULL;
    EXEC mailroom.resolve_job @p_job_id;
    IF @p_staging_etag IS NOT NULL
    BEGIN
      UPDATE mailroom.report_execution SET artifact_id = staging_id, staging_id = artifact_id
      WHERE report_id = @p_job_id;
      EXEC mailroom.release_report @p_job_id, @p_staging_etag;
    END;
  END;
  COMMIT;
  SELECT CAST(@settled AS bit) AS settled;
END;
