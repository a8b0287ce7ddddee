-- A job and its one wake-up row, in the caller's transaction.
CREATE OR ALTER PROCEDURE mailroom.enqueue_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_kind nvarchar(4000),
  @p_event_type nvarchar(4000), @p_document_id uniqueidentifier, @p_version_id uniqueidentifier,
  @p_correlation_id uniqueidentifier, @p_retry_of uniqueidentifier
AS
BEGIN
  DECLARE @event_id uniqueidentifier;
  EXEC mailroom.ordered_id @event_id OUTPUT;

  INSERT INTO mailroom.job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
    correlation_id, retry_of, max_attempts)
  SELECT @p_job_id, @p_workspace_id, kind, @p_document_id, @p_version_id, @event_id, @p_event_type,
    @p_correlation_id, @p_retry_of, max_attempts
  FROM mailroom.job_kind WHERE kind = @p_kind;
  IF @@ROWCOUNT = 0
  BEGIN
    DECLARE @message nvarchar(2048) =
      CONCAT(N'The job kind ', @p_kind, N' is not provisioned. Run `mailroom provision`.');
    THROW 50000, @message, 1;
  END;

  INSERT INTO mailroom.outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
  VALUES (@event_id, @p_workspace_id, @p_job_id, @p_kind, 'wake_up', @p_event_type, 'waiting');
END;
