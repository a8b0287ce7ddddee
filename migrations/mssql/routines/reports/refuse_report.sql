-- Ends a job whose grant has expired or gone stale. That is no fault, so it raises no alert.
CREATE OR ALTER PROCEDURE mailroom.refuse_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_reason nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @grant_id uniqueidentifier,
    @status nvarchar(16) = IIF(@p_reason = 'grant_expired', 'Expired', 'Superseded');
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  SELECT @grant_id = g.id FROM mailroom.job j JOIN mailroom.capability_grant g ON g.job_id = j.id
  WHERE @held = 1 AND j.id = @p_job_id AND j.effect_started_at IS NULL;
  SET @held = IIF(@grant_id IS NULL, 0, 1);

  IF @held = 1
  BEGIN
    EXEC mailroom.move_grant @grant_id, 'Issued', @status, @p_reason, NULL;
    EXEC mailroom.move_grant @grant_id, 'Claimed', 'FailedNoChange', @p_reason, NULL;
    UPDATE mailroom.job SET last_error_category = @p_reason, last_error_detail = NULL
    WHERE id = @p_job_id;
    EXEC mailroom.finish_job @p_job_id, 'cancelled';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.refuse_report TO mailroom_reporter;
