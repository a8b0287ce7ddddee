-- Adds to a grant's evidence. The caller holds its job's lock. A null actor is the calling login.
CREATE OR ALTER PROCEDURE mailroom.note_grant_event
  @p_grant_id uniqueidentifier, @p_event nvarchar(4000), @p_reason nvarchar(4000),
  @p_actor nvarchar(4000)
AS
BEGIN
  INSERT INTO mailroom.grant_event
    (id, workspace_id, grant_id, number, event, reason, actor, state_version, occurred_at)
  SELECT NEWID(), g.workspace_id, g.id,
    (SELECT COUNT(*) + 1 FROM mailroom.grant_event e WHERE e.grant_id = g.id), @p_event, @p_reason,
    COALESCE(@p_actor, ORIGINAL_LOGIN()), g.state_version, SYSUTCDATETIME()
  FROM mailroom.capability_grant g WHERE g.id = @p_grant_id;
END;
