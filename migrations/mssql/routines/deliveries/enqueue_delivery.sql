-- A delivery and its job, in the caller's transaction, which has entered the workspace and locked
-- the document. Every attempt sends this very body. An id that is known changes nothing.
CREATE OR ALTER PROCEDURE mailroom.enqueue_delivery
  @p_workspace_id uniqueidentifier, @p_delivery_id uniqueidentifier,
  @p_destination_id uniqueidentifier, @p_document_id uniqueidentifier,
  @p_version_id uniqueidentifier, @p_event_type nvarchar(4000), @p_body nvarchar(max),
  @p_correlation_id uniqueidentifier, @p_cause_id bigint = NULL
AS
BEGIN
  DECLARE @job_id uniqueidentifier = NEWID(), @is_platforms bit = IIF(EXISTS (
    SELECT 1 FROM mailroom.destination WHERE id = @p_destination_id AND workspace_id IS NULL), 1, 0);
  IF EXISTS (SELECT 1 FROM mailroom.delivery WHERE id = @p_delivery_id) RETURN;

  EXEC mailroom.enqueue_job @p_workspace_id, @job_id, 'delivery', 'delivery.requested',
    @p_document_id, @p_version_id, @p_correlation_id, NULL, @p_lane = @p_destination_id,
    @p_operator_only = @is_platforms, @p_cause_id = @p_cause_id;
  INSERT INTO mailroom.delivery (id, workspace_id, destination_id, destination_workspace_id,
    document_id, version_id, job_id, event_type, body, url)
  SELECT @p_delivery_id, @p_workspace_id, id, workspace_id, @p_document_id, @p_version_id, @job_id,
    @p_event_type, @p_body, url
  FROM mailroom.destination WHERE id = @p_destination_id AND type = 'webhook';
  IF @@ROWCOUNT = 0 THROW 50000, N'A delivery needs a webhook of its own workspace.', 1;
END;
