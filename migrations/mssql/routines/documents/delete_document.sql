-- One transaction: the tombstone, which closes the gate; the end of its jobs; and its purge.
CREATE OR ALTER PROCEDURE mailroom.delete_document
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier,
  @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @open_id uniqueidentifier, @job_id uniqueidentifier, @now datetime2(3) = SYSUTCDATETIME();
  DECLARE @writes_until datetime2(7);
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;

  UPDATE mailroom.document SET deleted_at = @now, updated_at = @now
  WHERE id = @p_document_id AND deleted_at IS NULL;

  IF @@ROWCOUNT = 1
  BEGIN
    -- A worker that is writing a file stops before its lease ends. The purge must come after that.
    SELECT @writes_until = MAX(j.lease_until)
    FROM mailroom.job j
    JOIN mailroom.output_blob b ON b.workspace_id = j.workspace_id AND b.document_id = j.document_id
    WHERE j.document_id = @p_document_id AND j.status = 'running'
      AND b.container = CONCAT(N'mailroom-', j.kind) AND b.etag IS NULL;

    WHILE 1 = 1
    BEGIN
      SET @open_id = (SELECT TOP (1) id FROM mailroom.job
        WHERE document_id = @p_document_id AND status IN ('queued', 'running'));
      IF @open_id IS NULL BREAK;
      EXEC mailroom.abandon_job @open_id, 'cancelled';
    END;
    UPDATE mailroom.job SET resolved_at = @now
    WHERE document_id = @p_document_id AND status <> 'succeeded' AND resolved_at IS NULL;
    DELETE FROM mailroom.idempotency_key WHERE document_id = @p_document_id;

    SET @job_id = NEWID();
    EXEC mailroom.enqueue_job @p_workspace_id, @job_id, 'purge', 'document.deleted', @p_document_id,
      NULL, @p_correlation_id, NULL;
    UPDATE mailroom.job SET due_at = @writes_until WHERE id = @job_id AND @writes_until > due_at;
    IF @@ROWCOUNT = 1 EXEC mailroom.requeue_job @job_id;
  END;
  COMMIT;
  SELECT @job_id AS job_id WHERE @job_id IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.delete_document TO mailroom_api;
