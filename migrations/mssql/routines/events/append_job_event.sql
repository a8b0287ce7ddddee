-- An event of a job's: it has the job's subject, and the job's cause.
CREATE OR ALTER PROCEDURE mailroom.append_job_event
  @p_job_id uniqueidentifier, @p_action nvarchar(4000), @p_subject_id uniqueidentifier = NULL,
  @p_code nvarchar(4000) = NULL, @p_reason nvarchar(4000) = NULL, @p_attempt int = NULL,
  @p_started_at datetime2(3) = NULL, @p_backlog_change int = 0, @p_event_id bigint = NULL OUTPUT
AS
BEGIN
  DECLARE @workspace_id uniqueidentifier, @document_id uniqueidentifier,
    @version_id uniqueidentifier, @kind nvarchar(40), @cause_id bigint;
  SELECT @workspace_id = workspace_id, @document_id = document_id, @version_id = version_id,
    @kind = kind, @cause_id = cause_id
  FROM mailroom.job WHERE id = @p_job_id;

  EXEC mailroom.append_event @workspace_id, @p_action, @document_id, @p_subject_id, @p_code,
    @p_reason, @version_id, @p_job_id, @kind, @cause_id, @p_attempt, @p_started_at,
    @p_backlog_change, @p_event_id OUTPUT;
END;
