-- The job for a deleted workspace's next batch. An upload under way usually stops well before its lease
-- ends, so while there is one the batches come a second apart.
CREATE OR ALTER PROCEDURE mailroom.enqueue_workspace_purge
  @p_workspace_id uniqueidentifier, @p_correlation_id uniqueidentifier
AS
BEGIN
  DECLARE @job_id uniqueidentifier = NEWID(), @writes_until datetime2(7) = (
    SELECT MAX(writes_until) FROM mailroom.late_writer WHERE workspace_id = @p_workspace_id);
  IF @writes_until IS NULL AND EXISTS (SELECT 1 FROM mailroom.upload
    WHERE workspace_id = @p_workspace_id AND lease_until > SYSUTCDATETIME())
    SET @writes_until = DATEADD(second, 1, SYSUTCDATETIME());
  EXEC mailroom.enqueue_job @p_workspace_id, @job_id, 'purge', 'workspace.deleted', NULL, NULL,
    @p_correlation_id, NULL, @p_must_finish = 1, @p_not_before = @writes_until;
END;
