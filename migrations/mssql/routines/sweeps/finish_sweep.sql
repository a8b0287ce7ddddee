-- Called once the blobs, [{"name"}], are gone. Any that remain get another job from schedule_sweeps.
CREATE OR ALTER PROCEDURE mailroom.finish_sweep
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_blobs nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  IF NOT EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id AND event_type = 'blobs.discarded')
    SET @held = 0;

  IF @held = 1
  BEGIN
    EXEC mailroom.forget_discarded_blobs @p_blobs;
    EXEC mailroom.finish_job @p_job_id, 'succeeded';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.finish_sweep TO mailroom_purger;
