-- Moves due wake-ups from the backlog into the kind's window. Those that yield keep a sixteenth of
-- it, so that they never starve, and take at most a quarter, so that new work finds the queue short.
CREATE OR ALTER PROCEDURE mailroom.fill_window @p_kind nvarchar(40), @p_now datetime2(7) AS
BEGIN
  DECLARE @locked nvarchar(40), @window int, @free int, @yielding int, @places int, @admitted int;

  IF NOT EXISTS (SELECT 1 FROM mailroom.outbox
    WHERE kind = @p_kind AND status = N'waiting' AND due_at <= @p_now) RETURN;

  SELECT @locked = kind
  FROM mailroom.dispatch_turn WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK) WHERE kind = @p_kind;
  IF @locked IS NULL RETURN;

  SELECT @window = dispatch_window FROM mailroom.job_kind WHERE kind = @p_kind;
  SELECT @free = @window - COUNT(*), @yielding = COALESCE(SUM(IIF(yields = 1, 1, 0)), 0)
  FROM mailroom.outbox
  WHERE kind = @p_kind AND status IN (N'pending', N'dispatched') AND purpose = 'wake_up';

  SET @places = @window / 16 - @yielding;
  IF @places > @free SET @places = @free;
  EXEC mailroom.admit_in_turn @p_kind, 1, @places, @p_now, @admitted OUTPUT;
  SELECT @free = @free - @admitted, @yielding = @yielding + @admitted;

  EXEC mailroom.admit_in_turn @p_kind, 0, @free, @p_now, @admitted OUTPUT;
  SET @free = @free - @admitted;

  SET @places = IIF(@window < 4, 1, @window / 4) - @yielding;
  IF @places > @free SET @places = @free;
  EXEC mailroom.admit_in_turn @p_kind, 1, @places, @p_now, @admitted OUTPUT;
END;
