-- Ends a job with the blob that it reserved and has just written. One that is never recorded here
-- is discarded.
CREATE OR ALTER PROCEDURE mailroom.complete_with_file
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_blob_id uniqueidentifier, @p_size bigint, @p_sha256 nvarchar(4000),
  @p_content_type nvarchar(4000), @p_etag nvarchar(4000), @p_handler_revision int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier, @kind nvarchar(40);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    SELECT @document_id = document_id, @kind = kind
    FROM mailroom.job WHERE id = @p_job_id;
    EXEC mailroom.require_output @kind, 'file';

    UPDATE mailroom.output_blob
    SET size = @p_size, sha256 = @p_sha256, content_type = @p_content_type, etag = @p_etag
    WHERE id = @p_blob_id AND document_id = @document_id
      AND container = CONCAT(N'mailroom-', @kind) AND etag IS NULL;
    IF @@ROWCOUNT = 0 THROW 50000, N'A file needs a reserved name.', 1;
    EXEC mailroom.store_output @p_job_id, @p_handler_revision, @p_file_id = @p_blob_id;
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.complete_with_file TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker;
