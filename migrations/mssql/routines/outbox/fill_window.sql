-- Announces due jobs of a kind that no worker is awake for, up to its window. Those of low priority
-- keep a sixteenth of it, so that they never starve, and take at most a quarter, so that new work finds
-- the queue short. A kind's cap narrows the window to the places that are left. A window too
-- narrow to have a sixteenth gives them one turn in sixteen.
CREATE OR ALTER PROCEDURE mailroom.fill_window @p_kind nvarchar(40), @p_now datetime2(7) AS
BEGIN
  DECLARE @locked nvarchar(40), @window int, @free int, @low int, @room int, @announced int,
    @places int, @usual_in_a_row int, @behind bit;

  SELECT @locked = kind, @usual_in_a_row = usual_in_a_row
  FROM mailroom.dispatch_turn WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK) WHERE kind = @p_kind;
  IF @locked IS NULL RETURN;
  EXEC mailroom.line_up_due_jobs @p_kind, @behind OUTPUT;

  -- A job whose worker has died had its turn already.
  INSERT INTO mailroom.outbox (id, workspace_id, job_id, kind, purpose, event_type, status, due_at)
  SELECT j.event_id, j.workspace_id, j.id, j.kind, 'wake_up', j.event_type, 'pending', @p_now
  FROM mailroom.job late
  JOIN mailroom.job j
    WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (job_pkey)) ON j.id = late.id
  WHERE late.kind = @p_kind AND late.status = N'running' AND late.lease_until <= @p_now
    AND j.lease_until <= @p_now
    AND NOT EXISTS (SELECT 1 FROM mailroom.outbox o WHERE o.id = j.event_id);

  EXEC mailroom.places_left @p_kind, @places OUTPUT;
  SELECT @window = IIF(@places < dispatch_window, @places, dispatch_window)
  FROM mailroom.job_kind WHERE kind = @p_kind;
  SELECT @free = @window - COUNT(*), @low = COALESCE(SUM(IIF(low_priority = 1, 1, 0)), 0)
  FROM mailroom.outbox
  WHERE kind = @p_kind AND status IN (N'pending', N'dispatched') AND purpose = 'wake_up';

  SET @room = IIF(@window < 16, @usual_in_a_row / 15, @window / 16) - @low;
  IF @room > @free SET @room = @free;
  EXEC mailroom.announce_in_turn @p_kind, 1, @room, @behind, @p_now, @announced OUTPUT;
  SELECT @free = @free - @announced, @low = @low + @announced;

  EXEC mailroom.announce_in_turn @p_kind, 0, @free, @behind, @p_now, @announced OUTPUT;
  SET @free = @free - @announced;

  SET @room = IIF(@window < 4, 1, @window / 4) - @low;
  IF @room > @free SET @room = @free;
  EXEC mailroom.announce_in_turn @p_kind, 1, @room, @behind, @p_now, @announced OUTPUT;
END;
