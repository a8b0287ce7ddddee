-- Called once the blobs are gone. Until then the rows stay, as they are all that names the blobs.
CREATE OR ALTER PROCEDURE mailroom.finish_purge
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT @document_id = d.id FROM mailroom.job j JOIN mailroom.document d ON d.id = j.document_id
  WHERE j.id = @p_job_id AND d.deleted_at IS NOT NULL AND @held = 1;
  SET @held = IIF(@document_id IS NULL, 0, 1);

  IF @held = 1
  BEGIN
    EXEC mailroom.erase_document @p_workspace_id, @document_id;
    EXEC mailroom.finish_job @p_job_id, 'succeeded';
    EXEC mailroom.append_job_event @p_job_id, 'document.purged';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.finish_purge TO mailroom_purger;
