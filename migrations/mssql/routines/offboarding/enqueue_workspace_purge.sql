-- The job for a deleted workspace's next batch.
CREATE OR ALTER PROCEDURE mailroom.enqueue_workspace_purge
  @p_workspace_id uniqueidentifier, @p_correlation_id uniqueidentifier
AS
BEGIN
  DECLARE @job_id uniqueidentifier = NEWID(), @writes_until datetime2(7) = (
    SELECT MAX(writes_until) FROM mailroom.late_writer WHERE workspace_id = @p_workspace_id);
  EXEC mailroom.enqueue_job @p_workspace_id, @job_id, 'purge', 'workspace.deleted', NULL, NULL,
    @p_correlation_id, NULL, @p_must_finish = 1, @p_not_before = @writes_until;
END;
