-- Names the blob of a file or a child before a byte of it is written, so that it is found however the
-- attempt ends. The kind's output decides where it goes, not the caller. Null without the lease.
CREATE OR ALTER PROCEDURE mailroom.reserve_blob
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier, @kind nvarchar(40), @lease_until datetime2(7),
    @blob_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    SELECT @document_id = document_id, @kind = kind, @lease_until = lease_until
    FROM mailroom.job WHERE id = @p_job_id;
    SET @blob_id = NEWID();

    IF EXISTS (SELECT 1 FROM mailroom.job_kind WHERE kind = @kind AND output = 'documents')
      INSERT INTO mailroom.upload (id, workspace_id, lease_until, job_id, lease_token)
      VALUES (@blob_id, @p_workspace_id, @lease_until, @p_job_id, @p_token);
    ELSE
    BEGIN
      EXEC mailroom.require_output @kind, 'file';
      INSERT INTO mailroom.output_blob (id, workspace_id, document_id, container)
      VALUES (@blob_id, @p_workspace_id, @document_id, CONCAT(N'mailroom-', @kind));
    END;
  END;
  COMMIT;
  SELECT @blob_id AS blob_id;
END;
GO

GRANT EXECUTE ON mailroom.reserve_blob TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker;
