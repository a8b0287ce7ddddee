-- The only way to a report's data: under a claimed grant and the document's lock, at the revision
-- that the grant binds. The summary is null at any other. No row without the lease and the claim.
CREATE OR ALTER PROCEDURE mailroom.read_report_data
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @grant_id uniqueidentifier, @document_id uniqueidentifier,
    @summary nvarchar(max);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  IF @held = 1 AND EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id AND effect_started_at IS NULL)
    EXEC mailroom.claimed_report_grant @p_job_id, @grant_id OUTPUT;

  SELECT @document_id = d.id FROM mailroom.report r
  JOIN mailroom.document d ON d.id = r.document_id AND d.revision = r.resource_revision
  WHERE @grant_id IS NOT NULL AND r.id = @p_job_id;

  IF @document_id IS NOT NULL
  BEGIN
    EXEC mailroom.read_case_summary @p_workspace_id, @document_id, @summary OUTPUT;
    UPDATE mailroom.report_execution
    SET excerpt_version_id = CAST(JSON_VALUE(@summary, '$.excerpt.versionId') AS uniqueidentifier)
    WHERE report_id = @p_job_id;
    EXEC mailroom.note_grant_event @grant_id, 'execution_started', NULL, NULL;
  END;
  COMMIT;
  SELECT @summary AS summary WHERE @grant_id IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.read_report_data TO mailroom_reporter;
