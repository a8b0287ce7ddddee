-- Enters the workspace and locks the job, after its document: every routine keeps that order.
CREATE OR ALTER PROCEDURE mailroom.lock_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier
AS
BEGIN
  DECLARE @document_id uniqueidentifier, @locked uniqueidentifier;
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT @document_id = document_id FROM mailroom.job WHERE id = @p_job_id;
  -- A lock is on an index's row, so all who take it must go through the same index.
  SELECT @locked = id FROM mailroom.document WITH (UPDLOCK, INDEX (document_pkey))
  WHERE id = @document_id;
  SELECT @locked = id FROM mailroom.job WITH (UPDLOCK, INDEX (job_pkey)) WHERE id = @p_job_id;
END;
