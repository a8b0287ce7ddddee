-- Records each send in @p_results, [{"eventId", "error"}], on the rows that the token still holds.
CREATE OR ALTER PROCEDURE mailroom.finalize_outbox
  @p_token uniqueidentifier, @p_results nvarchar(max), @p_grace_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @sent_id uniqueidentifier;
  DECLARE @sent TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  DECLARE @results TABLE (
    id uniqueidentifier NOT NULL PRIMARY KEY, error nvarchar(300) NULL, random float NOT NULL);
  DECLARE @recorded TABLE (id uniqueidentifier NOT NULL);
  INSERT INTO @results (id, error, random)
  SELECT r.id, LEFT(r.error, 300), RAND(CHECKSUM(NEWID()))
  FROM OPENJSON(@p_results) WITH (id uniqueidentifier '$.eventId', error nvarchar(max) '$.error') r;

  EXEC mailroom.enter_all_workspaces;
  BEGIN TRANSACTION;

  INSERT INTO @sent (id)
  SELECT o.id FROM @results r JOIN mailroom.outbox o WITH (FORCESEEK) ON o.id = r.id
  WHERE r.error IS NULL AND o.claim_token = @p_token;
  WHILE EXISTS (SELECT 1 FROM @sent)
  BEGIN
    SELECT TOP (1) @sent_id = id FROM @sent;
    EXEC mailroom.note_dispatch @sent_id;
    DELETE FROM @sent WHERE id = @sent_id;
  END;

  UPDATE o SET claim_token = NULL, claim_until = NULL,
    status = CASE o.purpose WHEN 'wake_up' THEN 'dispatched' ELSE 'done' END,
    sends = o.sends + 1, failures = 0, last_error = NULL, dispatched_at = @now,
    due_at = DATEADD(millisecond, mailroom.doubling_delay(@p_grace_seconds, o.sends, 4, r.random), @now)
  OUTPUT inserted.id INTO @recorded (id)
  FROM @results r JOIN mailroom.outbox o WITH (FORCESEEK) ON o.id = r.id
  WHERE r.error IS NULL AND o.claim_token = @p_token;

  -- The row keeps its place in the window, so an outage does not churn the whole backlog.
  UPDATE o SET claim_token = NULL, claim_until = NULL,
    failures = o.failures + 1, last_error = r.error,
    due_at = DATEADD(millisecond, mailroom.doubling_delay(1, o.failures, 4, r.random), @now)
  OUTPUT inserted.id INTO @recorded (id)
  FROM @results r JOIN mailroom.outbox o WITH (FORCESEEK) ON o.id = r.id
  WHERE r.error IS NOT NULL AND o.claim_token = @p_token;

  COMMIT;
  SELECT id AS event_id FROM @recorded;
END;
GO

GRANT EXECUTE ON mailroom.finalize_outbox TO mailroom_dispatcher;
