-- Ends a check with what it saw, which never changes the delivery's status. What was read from a
-- destination that has changed meanwhile counts for nothing.
CREATE OR ALTER PROCEDURE mailroom.record_observation
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_observation nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    UPDATE c SET job_id = NULL, observed_at = SYSUTCDATETIME(),
      observation = IIF(t.revision = c.destination_revision, @p_observation, 'destination_changed'),
      in_background = IIF(c.in_background = 1 AND t.revision = c.destination_revision
        AND @p_observation IN ('absent', 'unavailable'), 1, 0)
    FROM mailroom.delivery_check c
    JOIN mailroom.delivery d ON d.id = c.delivery_id
    JOIN mailroom.destination t ON t.id = d.destination_id
    WHERE c.job_id = @p_job_id;
    EXEC mailroom.finish_job @p_job_id, 'succeeded';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.record_observation TO mailroom_deliverer;
