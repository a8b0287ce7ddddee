-- One page of the platform's deliveries, newest first. A null filter matches them all.
CREATE OR ALTER PROCEDURE mailroom.find_platform_deliveries
  @p_id uniqueidentifier, @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier,
  @p_status nvarchar(4000), @p_before_time datetime2(3), @p_before_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @webhook_id uniqueidentifier;
  EXEC mailroom.enter_platform;
  SELECT @webhook_id = id FROM mailroom.destination WHERE workspace_id IS NULL;

  SELECT TOP (@p_limit) id, workspace_id, document_id, job_id, event_type, body, status, reason,
    response_status, created_at, updated_at
  FROM mailroom.delivery
  WHERE destination_id = @webhook_id AND destination_workspace_id IS NULL
    AND (@p_id IS NULL OR id = @p_id)
    AND (@p_workspace_id IS NULL OR workspace_id = @p_workspace_id)
    AND (@p_document_id IS NULL OR document_id = @p_document_id)
    AND (@p_status IS NULL OR status = @p_status)
    AND (@p_before_id IS NULL OR (created_at <= @p_before_time
      AND (created_at < @p_before_time OR id < @p_before_id)))
  ORDER BY created_at DESC, id DESC
  OPTION (RECOMPILE);
END;
GO

GRANT EXECUTE ON mailroom.find_platform_deliveries TO mailroom_api;
