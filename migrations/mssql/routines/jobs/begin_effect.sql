-- Marks the start of something that is unsafe to repeat. From here the job either completes or is
-- given up as outcome_unknown; it never runs again.
CREATE OR ALTER PROCEDURE mailroom.begin_effect
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
    UPDATE mailroom.job SET effect_started_at = COALESCE(effect_started_at, SYSUTCDATETIME())
    WHERE id = @p_job_id;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.begin_effect TO mailroom_worker;
