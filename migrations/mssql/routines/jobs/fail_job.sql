-- Records a failed attempt. A null delay says that trying again cannot help.
CREATE OR ALTER PROCEDURE mailroom.fail_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_category nvarchar(4000), @p_detail nvarchar(4000), @p_unanswered bit, @p_retry_in_ms int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @outcome nvarchar(32) = 'lease_lost';
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    EXEC mailroom.fail_attempt @p_job_id, @p_category, @p_detail;

    IF @p_retry_in_ms IS NULL OR EXISTS (SELECT 1 FROM mailroom.job
      WHERE id = @p_job_id AND (attempts >= max_attempts OR effect_started_at IS NOT NULL))
    BEGIN
      EXEC mailroom.give_up_job @p_job_id;
      SET @outcome = 'given_up';
    END
    ELSE
    BEGIN
      UPDATE mailroom.job
      SET unanswered = @p_unanswered, due_at = DATEADD(millisecond, @p_retry_in_ms, SYSUTCDATETIME())
      WHERE id = @p_job_id;
      EXEC mailroom.requeue_job @p_job_id;
      SET @outcome = 'retry_scheduled';
    END;
  END;
  COMMIT;
  SELECT @outcome AS outcome;
END;
GO

GRANT EXECUTE ON mailroom.fail_job TO mailroom_worker;
