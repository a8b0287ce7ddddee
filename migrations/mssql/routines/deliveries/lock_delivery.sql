-- Enters the workspace, and locks a delivery by locking its document and then its job, as every
-- worker's call does. It finds nothing once the document is deleted.
CREATE OR ALTER PROCEDURE mailroom.lock_delivery
  @p_workspace_id uniqueidentifier, @p_delivery_id uniqueidentifier, @p_status nvarchar(16) OUTPUT
AS
BEGIN
  DECLARE @document_id uniqueidentifier, @job_id uniqueidentifier, @current_version int;
  SET @p_status = NULL;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT @document_id = document_id FROM mailroom.delivery WHERE id = @p_delivery_id;
  EXEC mailroom.lock_document @document_id, @current_version OUTPUT;
  IF @current_version IS NULL RETURN;

  SELECT @job_id = job_id FROM mailroom.delivery WHERE id = @p_delivery_id;
  EXEC mailroom.lock_job @p_workspace_id, @job_id;
  SELECT @p_status = status FROM mailroom.delivery WHERE id = @p_delivery_id;
END;
