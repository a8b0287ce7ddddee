-- Returns no row without the lease, and a null blob_id if the gate is closed.
CREATE OR ALTER PROCEDURE mailroom.open_clean_content
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT g.blob_id, g.etag, g.content_type, g.size
  FROM mailroom.job j LEFT JOIN mailroom.gated_version g ON g.id = j.version_id
  WHERE j.id = @p_job_id AND @held = 1;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.open_clean_content TO mailroom_content_worker, mailroom_extractor;
