-- Called once a batch's blobs, [{"documentId", "container", "name"}], are gone. Each batch is a job
-- with attempts of its own, which removes itself and leaves either the next one or the tombstone.
CREATE OR ALTER PROCEDURE mailroom.finish_workspace_purge
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_blobs nvarchar(max), @p_row_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @emptied bit = 0, @deadline datetime2(7), @document_id uniqueidentifier,
    @correlation_id uniqueidentifier;
  DECLARE @batch TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  IF NOT EXISTS (SELECT 1 FROM mailroom.open_workspace_purge WHERE id = @p_job_id) SET @held = 0;
  -- One document can have a great many words. What is not reached comes again in the next batch.
  SET @deadline = DATEADD(second, 2, SYSUTCDATETIME());

  IF @held = 1
  BEGIN
    SELECT @correlation_id = correlation_id FROM mailroom.job WHERE id = @p_job_id;
    DELETE FROM mailroom.job WHERE id = @p_job_id;

    DELETE h FROM OPENJSON(@p_blobs) WITH (container nvarchar(63), name nvarchar(255)) b
    JOIN mailroom.protected_orphan h
      ON h.container = b.container AND h.name = b.name COLLATE Latin1_General_100_BIN2
    WHERE h.name LIKE LOWER(CAST(@p_workspace_id AS nvarchar(36))) + N'/%';
    EXEC mailroom.forget_discarded_blobs @p_blobs;
    INSERT INTO @batch (id)
    SELECT DISTINCT d.id FROM OPENJSON(@p_blobs) WITH (documentId uniqueidentifier) b
    JOIN mailroom.document d WITH (UPDLOCK, FORCESEEK, INDEX (document_pkey)) ON d.id = b.documentId
    WHERE d.deleted_at IS NOT NULL;

    WHILE EXISTS (SELECT 1 FROM @batch)
    BEGIN
      SET @document_id = (SELECT TOP (1) id FROM @batch);
      EXEC mailroom.erase_document @p_workspace_id, @document_id;
      DELETE FROM @batch WHERE id = @document_id;
      IF SYSUTCDATETIME() > @deadline BREAK;
    END;

    IF NOT EXISTS (SELECT 1 FROM OPENJSON(@p_blobs))
      EXEC mailroom.empty_workspace @p_workspace_id, @p_row_limit, @emptied OUTPUT;
    IF @emptied = 1
      EXEC mailroom.bury_workspace @p_workspace_id;
    ELSE
      EXEC mailroom.enqueue_workspace_purge @p_workspace_id, @correlation_id;
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.finish_workspace_purge TO mailroom_purger;
