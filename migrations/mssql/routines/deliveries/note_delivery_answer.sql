-- Records an answer that was no success. A refusal lifts the doubt about this attempt, and no other.
CREATE OR ALTER PROCEDURE mailroom.note_delivery_answer
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_response_status int, @p_refused bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  UPDATE d SET response_status = @p_response_status, updated_at = SYSUTCDATETIME(),
    in_doubt_since = IIF(@p_refused = 1, NULLIF(d.in_doubt_since, j.attempts), d.in_doubt_since)
  FROM mailroom.delivery d JOIN mailroom.job j ON j.id = d.job_id
  WHERE @held = 1 AND d.job_id = @p_job_id;
  IF @@ROWCOUNT = 1 AND @p_refused = 1 EXEC mailroom.retract_effect @p_job_id;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.note_delivery_answer TO mailroom_deliverer;
