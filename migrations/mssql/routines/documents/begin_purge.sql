-- The blobs of the job's document, those that were only reserved included, provided that it is
-- deleted. No row without the lease.
CREATE OR ALTER PROCEDURE mailroom.begin_purge
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT b.container, b.blob_id
  FROM mailroom.job j
  JOIN mailroom.document d ON d.id = j.document_id
  JOIN mailroom.purgeable_blob b ON b.workspace_id = d.workspace_id AND b.document_id = d.id
  WHERE j.id = @p_job_id AND d.deleted_at IS NOT NULL AND @held = 1;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.begin_purge TO mailroom_purger;
