-- A new version on the current one's bytes. Earlier verdicts and jobs stay as they were.
CREATE OR ALTER PROCEDURE mailroom.rescan_document
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_key_hash nvarchar(4000),
  @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @job_id uniqueidentifier, @number int, @blob_id uniqueidentifier,
    @file_name nvarchar(510), @retry_of uniqueidentifier, @marked_at datetime2(3);
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;

  IF @p_key_hash IS NOT NULL
    SELECT @outcome = 'replayed' FROM mailroom.idempotency_key WITH (UPDLOCK, SERIALIZABLE)
    WHERE workspace_id = @p_workspace_id AND key_hash = @p_key_hash;

  IF @outcome IS NULL
  BEGIN
    EXEC mailroom.lock_document @p_document_id, @number OUTPUT;
    SELECT @blob_id = v.blob_id, @file_name = v.file_name, @retry_of = v.job_id,
      @marked_at = b.found_malicious_at
    FROM mailroom.document_version v JOIN mailroom.blob b ON b.id = v.blob_id
    WHERE v.document_id = @p_document_id AND v.number = @number;
    SET @outcome = CASE
      WHEN @blob_id IS NULL THEN 'not_found'
      WHEN @marked_at IS NOT NULL THEN 'found_malicious'
      ELSE 'accepted'
    END;
  END;

  IF @outcome = 'accepted'
  BEGIN
    -- Rescanning is how a scan is retried, so it resolves the alert of one that was given up.
    UPDATE mailroom.job SET resolved_at = SYSUTCDATETIME()
    WHERE id = @retry_of AND status = 'needs_attention';
    IF @@ROWCOUNT = 0 SET @retry_of = NULL;

    UPDATE mailroom.document SET current_version = current_version + 1, revision = revision + 1,
      updated_at = SYSUTCDATETIME()
    WHERE id = @p_document_id;
    EXEC mailroom.add_pending_version @p_workspace_id, @p_document_id, 'rescan', @blob_id,
      @file_name, @p_correlation_id, @retry_of, @job_id OUTPUT;

    IF @p_key_hash IS NOT NULL
      INSERT INTO mailroom.idempotency_key (workspace_id, key_hash, document_id)
      VALUES (@p_workspace_id, @p_key_hash, @p_document_id);
  END;
  COMMIT;
  SELECT @outcome AS outcome, @job_id AS job_id;
END;
GO

GRANT EXECUTE ON mailroom.rescan_document TO mailroom_api;
