-- Claims up to @p_limit due rows of each kind, and returns so that no lock outlasts the call.
-- A claim moves due_at to its expiry: a dead dispatcher's rows simply fall due again.
CREATE OR ALTER PROCEDURE mailroom.claim_outbox
  @p_token uniqueidentifier, @p_limit int, @p_claim_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @kind nvarchar(40) = N'', @state nvarchar(16),
    @due bit;
  DECLARE @until datetime2(7) = DATEADD(second, @p_claim_seconds, @now);
  DECLARE @claimed TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  EXEC mailroom.enter_all_workspaces;
  BEGIN TRANSACTION;

  WHILE 1 = 1
  BEGIN
    SELECT TOP (1) @kind = kind, @state = state FROM mailroom.job_kind
    WHERE kind > @kind ORDER BY kind;
    IF @@ROWCOUNT = 0 BREAK;

    SET @due = 0;
    IF @state = 'enabled'
      AND EXISTS (SELECT 1 FROM mailroom.dispatch_turn WHERE kind = @kind AND awake_until <= @now)
      EXEC mailroom.has_due_job @kind, @due OUTPUT;
    IF @due = 1 EXEC mailroom.fill_window @kind, @now;

    -- Found in the snapshot, then locked by its key and checked again.
    INSERT INTO @claimed (id)
    SELECT TOP (@p_limit) o.id
    FROM mailroom.outbox due
    JOIN mailroom.outbox o
      WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (outbox_pkey)) ON o.id = due.id
    WHERE due.kind = @kind AND due.status IN (N'pending', N'dispatched') AND due.due_at <= @now
      AND (@state = 'enabled' OR due.purpose = 'needs_attention')
      AND o.status IN (N'pending', N'dispatched') AND o.due_at <= @now
    ORDER BY due.due_at;
  END;

  UPDATE o SET status = 'pending', claim_token = @p_token, claim_until = @until, due_at = @until
  FROM @claimed c JOIN mailroom.outbox o WITH (FORCESEEK) ON o.id = c.id;
  COMMIT;

  SELECT o.id AS event_id, o.event_type, o.workspace_id, o.job_id, o.kind, o.purpose, k.queue,
    j.correlation_id
  FROM @claimed c
  JOIN mailroom.outbox o ON o.id = c.id
  JOIN mailroom.job j ON j.id = o.job_id
  JOIN mailroom.job_kind k ON k.kind = o.kind;
END;
GO

GRANT EXECUTE ON mailroom.claim_outbox TO mailroom_dispatcher;
