-- Moves due wake-ups from the backlog into the kind's window, one workspace after another. Each
-- costs one index probe, however long any workspace's backlog is.
CREATE OR ALTER PROCEDURE mailroom.fill_window @p_kind nvarchar(40), @p_now datetime2(7) AS
BEGIN
  DECLARE @before_all uniqueidentifier = '00000000-0000-0000-0000-000000000000',
    @last_served uniqueidentifier, @after uniqueidentifier, @next_id uniqueidentifier, @free int;

  IF NOT EXISTS (SELECT 1 FROM mailroom.outbox
    WHERE kind = @p_kind AND status = N'waiting' AND due_at <= @p_now) RETURN;

  SELECT @after = last_served
  FROM mailroom.dispatch_turn WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK) WHERE kind = @p_kind;
  IF @after IS NULL RETURN;

  SELECT @free = k.dispatch_window - (
    SELECT COUNT(*) FROM mailroom.outbox o
    WHERE o.kind = @p_kind AND o.status IN (N'pending', N'dispatched') AND o.purpose = 'wake_up')
  FROM mailroom.job_kind k WHERE k.kind = @p_kind;

  WHILE @free > 0
  BEGIN
    -- Found in the snapshot, then locked by its key and checked again.
    SELECT TOP (1) @next_id = o.id, @last_served = o.workspace_id
    FROM mailroom.outbox due
    JOIN mailroom.outbox o
      WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (outbox_pkey)) ON o.id = due.id
    WHERE due.kind = @p_kind AND due.status = N'waiting' AND due.workspace_id > @after
      AND due.due_at <= @p_now AND o.status = N'waiting' AND o.due_at <= @p_now
    ORDER BY due.workspace_id, due.due_at;

    IF @@ROWCOUNT = 1
    BEGIN
      UPDATE mailroom.outbox SET status = 'pending', admitted_at = @p_now WHERE id = @next_id;
      SELECT @free = @free - 1, @after = @last_served;
    END
    ELSE IF @after = @before_all BREAK;
    ELSE SET @after = @before_all;
  END;

  UPDATE mailroom.dispatch_turn SET last_served = @last_served
  WHERE kind = @p_kind AND last_served <> @last_served;
END;
