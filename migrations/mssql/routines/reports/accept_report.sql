-- One transaction: the decision, the grant and the job. Nothing is written if the
-- document has been deleted since the decision.
CREATE OR ALTER PROCEDURE mailroom.accept_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_resource_id uniqueidentifier,
  @p_decision_id uniqueidentifier, @p_decision nvarchar(max), @p_report_type nvarchar(4000),
  @p_format nvarchar(4000), @p_purpose_code nvarchar(4000), @p_grant_id uniqueidentifier,
  @p_signed nvarchar(max), @p_expires_at datetime2(7)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @current_version int, @actor nvarchar(128), @correlation_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.enter_workspace @p_workspace_id;
  EXEC mailroom.lock_document @p_resource_id, @current_version OUTPUT;

  IF @current_version IS NOT NULL
  BEGIN
    EXEC mailroom.insert_report_decision @p_workspace_id, @p_job_id, 'request', @p_decision;
    SELECT @actor = actor, @correlation_id = correlation_id FROM mailroom.report_decision
    WHERE id = @p_decision_id AND job_id = @p_job_id AND resource_id = @p_resource_id
      AND outcome = 'Allowed';
    IF @actor IS NULL THROW 50000, N'A grant needs a decision that allows it.', 1;

    EXEC mailroom.enqueue_job @p_workspace_id, @p_job_id, 'report', 'report.generate',
      @p_resource_id, NULL, @correlation_id, NULL, @p_action = 'report.requested';
    EXEC mailroom.issue_grant @p_workspace_id, @p_grant_id, @p_job_id, 'report.generate', @p_signed,
      @p_expires_at, @actor;
    INSERT INTO mailroom.report (id, workspace_id, document_id, grant_id, decision_id, requested_by,
      resource_revision, report_type, format, destination_id, purpose_code, intent_digest,
      intent_version, correlation_id)
    SELECT @p_job_id, @p_workspace_id, @p_resource_id, @p_grant_id, id, actor, resource_revision,
      @p_report_type, @p_format, destination_id, @p_purpose_code, intent_digest, intent_version,
      correlation_id
    FROM mailroom.report_decision WHERE id = @p_decision_id;
  END;
  COMMIT;
  SELECT CAST(IIF(@current_version IS NULL, 0, 1) AS bit) AS accepted;
END;
GO

GRANT EXECUTE ON mailroom.accept_report TO mailroom_api;
