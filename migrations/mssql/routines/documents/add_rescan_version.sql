-- Makes a locked document's next version from an earlier one's bytes, and returns its scan job.
CREATE OR ALTER PROCEDURE mailroom.add_rescan_version
  @p_version_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_job_id uniqueidentifier OUTPUT
AS
BEGIN
  DECLARE @workspace_id uniqueidentifier, @document_id uniqueidentifier, @blob_id uniqueidentifier,
    @file_name nvarchar(510), @retry_of uniqueidentifier;
  SELECT @workspace_id = workspace_id, @document_id = document_id, @blob_id = blob_id,
    @file_name = file_name, @retry_of = job_id
  FROM mailroom.document_version WHERE id = @p_version_id;

  -- Rescanning is how a scan is retried, so it resolves the alert of one that gave no verdict.
  SET @retry_of = (
    SELECT id FROM mailroom.job WHERE id = @retry_of AND status IN ('needs_attention', 'cancelled'));
  EXEC mailroom.resolve_job @retry_of;

  UPDATE mailroom.document SET current_version = current_version + 1, revision = revision + 1,
    updated_at = SYSUTCDATETIME()
  WHERE id = @document_id;
  EXEC mailroom.add_pending_version @workspace_id, @document_id, 'rescan', @blob_id, @file_name,
    @p_correlation_id, @retry_of, @p_job_id OUTPUT;
END;
