-- Stores some parts of a long text ahead of complete_with_text. Nothing serves them until then.
CREATE OR ALTER PROCEDURE mailroom.draft_text
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_reading_id uniqueidentifier, @p_parts nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier, @blob_id uniqueidentifier, @kind nvarchar(40);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    SELECT @document_id = j.document_id, @blob_id = v.blob_id, @kind = j.kind
    FROM mailroom.job j LEFT JOIN mailroom.document_version v ON v.id = j.version_id WHERE j.id = @p_job_id;
    EXEC mailroom.require_output @kind, 'text';
    EXEC mailroom.store_text_parts @p_workspace_id, @document_id, @blob_id, @p_reading_id, @p_parts;
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.draft_text TO mailroom_extractor;
