-- The report-check kind's on_retry.
CREATE OR ALTER PROCEDURE mailroom.retry_report_check
  @p_job_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_outcome nvarchar(32) OUTPUT, @p_next_job_id uniqueidentifier OUTPUT
AS
BEGIN
  DECLARE @workspace_id uniqueidentifier, @kind nvarchar(40), @event_type nvarchar(100),
    @document_id uniqueidentifier;
  SELECT @workspace_id = workspace_id, @kind = kind, @event_type = event_type,
    @document_id = document_id
  FROM mailroom.job WHERE id = @p_job_id;

  SET @p_next_job_id = NEWID();
  EXEC mailroom.enqueue_job @workspace_id, @p_next_job_id, @kind, @event_type, @document_id, NULL,
    @p_correlation_id, @p_job_id;
  UPDATE mailroom.report_execution SET check_job_id = @p_next_job_id WHERE check_job_id = @p_job_id;
  SET @p_outcome = 'retried';
END;
