-- A job, in the caller's transaction. The schedule's version script explains the options.
-- One row serves for the request and the job, if the caller names the request's action. A retry has
-- the cause of the job before it.
CREATE OR ALTER PROCEDURE mailroom.enqueue_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_kind nvarchar(4000),
  @p_event_type nvarchar(4000), @p_document_id uniqueidentifier, @p_version_id uniqueidentifier,
  @p_correlation_id uniqueidentifier, @p_retry_of uniqueidentifier,
  @p_not_before datetime2(7) = NULL, @p_low_priority bit = 0,
  @p_lane uniqueidentifier = '00000000-0000-0000-0000-000000000000', @p_is_live bit = 1,
  @p_remainder nvarchar(max) = NULL, @p_must_finish bit = 0,
  @p_operator_only bit = 0, @p_pinned bit = 0, @p_cause_id bigint = NULL,
  @p_action nvarchar(100) = N'job.queued'
AS
BEGIN
  DECLARE @event_id uniqueidentifier, @now datetime2(7) = SYSUTCDATETIME(), @queued_id bigint,
    @code nvarchar(64) = CASE WHEN @p_retry_of IS NOT NULL THEN 'retry' END;
  EXEC mailroom.ordered_id @event_id OUTPUT;
  SELECT @p_cause_id = cause_id FROM mailroom.job WHERE id = @p_retry_of;
  EXEC mailroom.append_event @p_workspace_id, @p_action, @p_document_id, @p_code = @code,
    @p_version_id = @p_version_id, @p_job_id = @p_job_id, @p_kind = @p_kind,
    @p_cause_id = @p_cause_id, @p_backlog_change = 1, @p_event_id = @queued_id OUTPUT;

  INSERT INTO mailroom.job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
    correlation_id, retry_of, max_attempts, due_at, low_priority, lane, is_live, remainder,
    must_finish, operator_only, pinned, cause_id)
  SELECT @p_job_id, @p_workspace_id, kind, @p_document_id, @p_version_id, @event_id, @p_event_type,
    @p_correlation_id, @p_retry_of, max_attempts, IIF(@p_not_before > @now, @p_not_before, @now),
    @p_low_priority, @p_lane, @p_is_live, @p_remainder, @p_must_finish, @p_operator_only, @p_pinned,
    COALESCE(@p_cause_id, @queued_id)
  FROM mailroom.job_kind WHERE kind = @p_kind;
  IF @@ROWCOUNT = 0
  BEGIN
    DECLARE @message nvarchar(2048) =
      CONCAT(N'The job kind ', @p_kind, N' is not provisioned. Run `mailroom provision`.');
    THROW 50000, @message, 1;
  END;
END;
