-- Fills places in a kind's window, one workspace after another, and says how many. Each costs one
-- index probe, however long any workspace's backlog is. The caller has locked the kind's turn.
CREATE OR ALTER PROCEDURE mailroom.admit_in_turn
  @p_kind nvarchar(40), @p_yields bit, @p_places int, @p_now datetime2(7), @p_admitted int OUTPUT
AS
BEGIN
  DECLARE @after uniqueidentifier, @last_served uniqueidentifier, @next_id uniqueidentifier,
    @none_this_lap bit = 0, @cap int, @fits bit;
  SET @p_admitted = 0;
  SELECT @after = IIF(@p_yields = 1, last_yielding, last_served)
  FROM mailroom.dispatch_turn WHERE kind = @p_kind;

  WHILE @p_admitted < @p_places
  BEGIN
    -- Found in the snapshot, then locked by its key and checked again.
    SET @next_id = NULL;
    SELECT TOP (1) @next_id = o.id
    FROM mailroom.outbox due
    JOIN mailroom.outbox o
      WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (outbox_pkey)) ON o.id = due.id
    WHERE due.kind = @p_kind AND due.yields = @p_yields AND due.status = N'waiting'
      AND due.workspace_id > @after AND due.due_at <= @p_now
      AND o.status = N'waiting' AND o.due_at <= @p_now
    ORDER BY due.workspace_id, due.due_at;

    IF @next_id IS NULL
    BEGIN
      IF @none_this_lap = 1 BREAK;
      SELECT @after = '00000000-0000-0000-0000-000000000000', @none_this_lap = 1;
      CONTINUE;
    END;

    SELECT @after = o.workspace_id, @cap = l.running_jobs, @fits = 1 FROM mailroom.outbox o
    LEFT JOIN mailroom.workspace_limit l ON l.workspace_id = o.workspace_id WHERE o.id = @next_id;
    IF @cap IS NOT NULL EXEC mailroom.fits_cap @after, @p_kind, @p_yields, @cap, @fits OUTPUT;
    IF @fits = 0 CONTINUE;
    UPDATE mailroom.outbox SET status = 'pending', admitted_at = @p_now WHERE id = @next_id;
    SELECT @p_admitted = @p_admitted + 1, @last_served = @after, @none_this_lap = 0;
  END;

  IF @p_yields = 1
    UPDATE mailroom.dispatch_turn SET last_yielding = @last_served
    WHERE kind = @p_kind AND last_yielding <> @last_served;
  ELSE
    UPDATE mailroom.dispatch_turn SET last_served = @last_served
    WHERE kind = @p_kind AND last_served <> @last_served;
END;
