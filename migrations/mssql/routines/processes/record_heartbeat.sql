-- Rows are keyed by login, so a process cannot speak for another app.
CREATE OR ALTER PROCEDURE mailroom.record_heartbeat
  @p_instance_id uniqueidentifier, @p_app nvarchar(4000), @p_status nvarchar(4000),
  @p_waiting_for nvarchar(4000), @p_engine nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @login nvarchar(128) = ORIGINAL_LOGIN();
  BEGIN TRANSACTION;

  UPDATE mailroom.heartbeat WITH (SERIALIZABLE)
  SET status = @p_status, waiting_for = @p_waiting_for, seen_at = SYSUTCDATETIME()
  WHERE login = @login AND instance_id = @p_instance_id;

  IF @@ROWCOUNT = 0
  BEGIN
    INSERT INTO mailroom.heartbeat (login, instance_id, app, status, waiting_for, engine)
    VALUES (@login, @p_instance_id, @p_app, @p_status, @p_waiting_for, @p_engine);
    DELETE FROM mailroom.heartbeat WITH (READPAST, READCOMMITTEDLOCK)
    WHERE seen_at < DATEADD(day, -1, SYSUTCDATETIME());
  END;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.record_heartbeat TO mailroom_process;
