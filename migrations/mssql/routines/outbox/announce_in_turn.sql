-- Writes wake-ups for up to @p_room due jobs, one lane after another, and says how many. Each passes
-- over no more than its lane's share of the window. The caller has locked the kind's turn, and has
-- @p_behind from line_up_due_jobs.
CREATE OR ALTER PROCEDURE mailroom.announce_in_turn
  @p_kind nvarchar(40), @p_low_priority bit, @p_room int, @p_behind bit, @p_now datetime2(7),
  @p_announced int OUTPUT
AS
BEGIN
  DECLARE @start uniqueidentifier = '00000000-0000-0000-0000-000000000000',
    @workspace_id uniqueidentifier, @lane uniqueidentifier, @job_id uniqueidentifier,
    @last_workspace_id uniqueidentifier, @last_lane uniqueidentifier, @none_this_lap bit = 0,
    @cap int, @fits bit;
  SET @p_announced = 0;
  SELECT @workspace_id = IIF(@p_low_priority = 1, last_low_priority, last_served),
    @lane = IIF(@p_low_priority = 1, @start, last_lane)
  FROM mailroom.dispatch_turn WHERE kind = @p_kind;

  WHILE @p_announced < @p_room
  BEGIN
    IF @p_behind = 1 EXEC mailroom.line_up_next_in_turn @p_kind, @p_low_priority, @workspace_id, @lane;
    -- Found in the snapshot, then locked by its key and checked again.
    SET @job_id = NULL;
    SELECT TOP (1) @job_id = j.id
    FROM mailroom.job due
    JOIN mailroom.job j
      WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (job_pkey)) ON j.id = due.id
    WHERE due.kind = @p_kind AND due.low_priority = @p_low_priority AND due.status = N'queued'
      AND due.set_aside = 0 AND j.status = N'queued' AND j.due_at <= @p_now
      AND (due.workspace_id > @workspace_id OR (due.workspace_id = @workspace_id AND due.lane > @lane))
      AND NOT EXISTS (SELECT 1 FROM mailroom.outbox o WHERE o.id = due.event_id)
    ORDER BY due.workspace_id, due.lane, due.due_at;

    IF @job_id IS NULL
    BEGIN
      IF @none_this_lap = 1 BREAK;
      SELECT @workspace_id = @start, @lane = @start, @none_this_lap = 1;
      CONTINUE;
    END;

    SELECT @workspace_id = j.workspace_id, @lane = j.lane, @fits = 1, @cap = l.running_jobs - (
      SELECT COUNT(*) FROM mailroom.outbox o
      WHERE o.kind = @p_kind AND o.status IN (N'pending', N'dispatched') AND o.purpose = 'wake_up'
        AND o.workspace_id = j.workspace_id)
    FROM mailroom.job j LEFT JOIN mailroom.workspace_limit l ON l.workspace_id = j.workspace_id
    WHERE j.id = @job_id;
    IF @cap IS NOT NULL
      EXEC mailroom.fits_cap @workspace_id, @p_kind, @p_low_priority, @cap, @fits OUTPUT;
    IF @fits = 0 CONTINUE;

    INSERT INTO mailroom.outbox
      (id, workspace_id, job_id, kind, purpose, event_type, status, due_at, low_priority)
    SELECT event_id, workspace_id, id, kind, 'wake_up', event_type, 'pending', @p_now, low_priority
    FROM mailroom.job WHERE id = @job_id;
    SELECT @p_announced = @p_announced + 1, @last_workspace_id = @workspace_id, @last_lane = @lane,
      @none_this_lap = 0;
  END;

  IF @p_announced > 0 AND @p_low_priority = 1
    UPDATE mailroom.dispatch_turn SET last_low_priority = @last_workspace_id, usual_in_a_row = 0
    WHERE kind = @p_kind;
  ELSE IF @p_announced > 0
    UPDATE mailroom.dispatch_turn SET last_served = @last_workspace_id, last_lane = @last_lane,
      usual_in_a_row = IIF(usual_in_a_row + @p_announced > 15, 15, usual_in_a_row + @p_announced)
    WHERE kind = @p_kind;
END;
