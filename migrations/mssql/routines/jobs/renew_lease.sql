CREATE OR ALTER PROCEDURE mailroom.renew_lease
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_lease_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
    UPDATE mailroom.job SET lease_until = DATEADD(second, @p_lease_seconds, SYSUTCDATETIME())
    WHERE id = @p_job_id;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.renew_lease TO mailroom_worker;
