-- Records stored bytes as the new document that an upload link named. Of uploads that race, the
-- lock on its id lets one in, and the blobs of the others are discarded.
CREATE OR ALTER PROCEDURE mailroom.accept_linked_upload
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_name nvarchar(4000),
  @p_words nvarchar(max), @p_external_id nvarchar(4000), @p_blob_id uniqueidentifier,
  @p_size bigint, @p_sha256 nvarchar(4000), @p_content_type nvarchar(4000),
  @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32) = N'deleted', @job_id uniqueidentifier,
    @lock nvarchar(4000) = CONVERT(nvarchar(36), @p_document_id),
    @now datetime2(3) = SYSUTCDATETIME();
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_request_key @p_workspace_id, @lock;

  -- Again, since the bytes may have taken an hour.
  SELECT @outcome = state FROM mailroom.workspace_summary WHERE id = @p_workspace_id;
  IF @outcome = N'active' AND EXISTS (SELECT 1 FROM mailroom.document WHERE id = @p_document_id)
    SET @outcome = N'used';
  IF @outcome = N'active'
  BEGIN
    DELETE FROM mailroom.upload WHERE id = @p_blob_id AND lease_until > SYSUTCDATETIME();
    IF @@ROWCOUNT = 0 SET @outcome = N'expired';
  END;

  IF @outcome <> N'active'
    EXEC mailroom.discard_upload @p_workspace_id, @p_blob_id;
  ELSE
  BEGIN
    INSERT INTO mailroom.document
      (id, workspace_id, external_id, name, fields, created_at, updated_at)
    VALUES (@p_document_id, @p_workspace_id, @p_external_id, @p_name, N'{}', @now, @now);
    EXEC mailroom.set_tags_and_words @p_workspace_id, @p_document_id, NULL, @p_words;
    INSERT INTO mailroom.blob (id, workspace_id, document_id, size, sha256, content_type)
    VALUES (@p_blob_id, @p_workspace_id, @p_document_id, @p_size, @p_sha256, @p_content_type);
    EXEC mailroom.add_pending_version @p_workspace_id, @p_document_id, 'upload', @p_blob_id,
      NULL, @p_correlation_id, NULL, @job_id OUTPUT;
    SET @outcome = N'accepted';
  END;
  COMMIT;
  SELECT @outcome AS outcome, @job_id AS job_id;
END;
GO

GRANT EXECUTE ON mailroom.accept_linked_upload TO mailroom_api;
