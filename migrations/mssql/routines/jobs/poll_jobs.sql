-- A worker says that it will take the jobs of these kinds by itself for some seconds more, so that none
-- is announced, and learns which kinds have work. Zero seconds hands them back to the dispatcher.
CREATE OR ALTER PROCEDURE mailroom.poll_jobs @p_kinds nvarchar(max), @p_awake_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @kind nvarchar(40) = N'', @state nvarchar(16), @due bit;
  DECLARE @with_work TABLE (kind nvarchar(40) NOT NULL);
  EXEC mailroom.enter_open_work;

  WHILE 1 = 1
  BEGIN
    SET @kind = (
      SELECT MIN(k.kind) FROM OPENJSON(@p_kinds) WITH (kind nvarchar(40) '$') k WHERE k.kind > @kind);
    IF @kind IS NULL BREAK;
    EXEC mailroom.own_job_kind @kind, @state OUTPUT;
    -- Most polls write nothing.
    UPDATE mailroom.dispatch_turn SET awake_until = DATEADD(second, @p_awake_seconds, @now)
    WHERE kind = @kind
      AND (@p_awake_seconds = 0 OR awake_until < DATEADD(millisecond, @p_awake_seconds * 600, @now));
    EXEC mailroom.has_due_job @kind, @due OUTPUT;
    IF @state = 'enabled' AND @due = 1 INSERT INTO @with_work (kind) VALUES (@kind);
  END;
  SELECT kind FROM @with_work;
END;
GO

GRANT EXECUTE ON mailroom.poll_jobs TO mailroom_worker;
