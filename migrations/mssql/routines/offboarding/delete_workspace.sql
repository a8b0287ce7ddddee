-- Closes the workspace, ends its running jobs and starts its purge. Its backlog may be of any size, so
-- that is left to the purge, and to claim_job. Called again, it restarts a purge that was given up.
CREATE OR ALTER PROCEDURE mailroom.delete_workspace
  @p_workspace_id uniqueidentifier, @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @running_id uniqueidentifier, @job_id uniqueidentifier = NEWID(),
    @writes_until datetime2(7);
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  -- The tenant may sign up again at once.
  UPDATE mailroom.workspace
  SET deleted_at = COALESCE(deleted_at, SYSUTCDATETIME()), external_id = NULL
  WHERE id = @p_workspace_id;

  IF @@ROWCOUNT = 1
    AND NOT EXISTS (SELECT 1 FROM mailroom.open_workspace_purge WHERE workspace_id = @p_workspace_id)
  BEGIN
    -- A worker that may be writing a file stops before its lease ends. The purge must come after
    -- that, and after any time for which a deleted document's purge is waiting.
    SELECT @writes_until = MAX(COALESCE(j.lease_until, j.due_at)) FROM mailroom.job j
    WHERE j.workspace_id = @p_workspace_id
      AND (j.status = 'running' OR (j.status = 'queued' AND j.kind = 'purge' AND j.attempts = 0))
      AND EXISTS (SELECT 1 FROM mailroom.purgeable_blob b
        WHERE b.workspace_id = j.workspace_id AND b.document_id = j.document_id AND b.required = 0);

    WHILE 1 = 1
    BEGIN
      SET @running_id = (SELECT TOP (1) id FROM mailroom.job
        WHERE workspace_id = @p_workspace_id AND status = 'running');
      IF @running_id IS NULL BREAK;
      EXEC mailroom.cancel_open_job @p_workspace_id, @running_id;
    END;
    EXEC mailroom.enqueue_job @p_workspace_id, @job_id, 'purge', 'workspace.deleted', NULL, NULL,
      @p_correlation_id, NULL;
    UPDATE mailroom.job SET due_at = @writes_until WHERE id = @job_id AND @writes_until > due_at;
    IF @@ROWCOUNT = 1 EXEC mailroom.requeue_job @job_id;
  END;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.delete_workspace TO mailroom_api;
