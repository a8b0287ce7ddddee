-- Returns the rows that are still this dispatcher's to send.
CREATE OR ALTER PROCEDURE mailroom.renew_outbox_claim
  @p_token uniqueidentifier, @p_event_ids nvarchar(max), @p_claim_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @until datetime2(7) = DATEADD(second, @p_claim_seconds, SYSUTCDATETIME());
  DECLARE @held TABLE (id uniqueidentifier NOT NULL);
  EXEC mailroom.enter_all_workspaces;

  UPDATE o SET claim_until = @until, due_at = @until
  OUTPUT inserted.id INTO @held (id)
  FROM OPENJSON(@p_event_ids) WITH (id uniqueidentifier '$') e
  JOIN mailroom.outbox o WITH (FORCESEEK) ON o.id = e.id
  WHERE o.claim_token = @p_token;
  SELECT id AS event_id FROM @held;
END;
GO

GRANT EXECUTE ON mailroom.renew_outbox_claim TO mailroom_dispatcher;
