-- After a restore, any delivery that was pending in the backup may have been sent since.
CREATE OR ALTER PROCEDURE mailroom.hold_pending_deliveries
  @p_total int OUTPUT
AS
BEGIN
  DECLARE @jobs TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  DECLARE @job_id uniqueidentifier;
  INSERT INTO @jobs (id) SELECT job_id FROM mailroom.delivery WHERE status = 'pending';
  SET @p_total = @@ROWCOUNT;

  WHILE EXISTS (SELECT 1 FROM @jobs)
  BEGIN
    SELECT TOP (1) @job_id = id FROM @jobs ORDER BY id;
    UPDATE mailroom.job SET effect_started_at = COALESCE(effect_started_at, SYSUTCDATETIME())
    WHERE id = @job_id;
    EXEC mailroom.give_up_job @job_id;
    DELETE FROM @jobs WHERE id = @job_id;
  END;
END;
