-- The next of a workspace's discarded blobs. No row without the lease.
CREATE OR ALTER PROCEDURE mailroom.begin_sweep
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT TOP (@p_limit) b.container, b.id AS blob_id
  FROM mailroom.job j JOIN mailroom.discarded_blob b ON b.workspace_id = j.workspace_id
  WHERE j.id = @p_job_id AND j.event_type = 'blobs.discarded' AND @held = 1;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.begin_sweep TO mailroom_purger;
