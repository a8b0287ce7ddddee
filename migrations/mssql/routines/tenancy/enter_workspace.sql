-- Confines what follows to one workspace, whatever the caller had set. The context outlasts the
-- transaction on a pooled connection, so every routine enters before it touches a tenant's table.
CREATE OR ALTER PROCEDURE mailroom.enter_workspace @p_workspace_id uniqueidentifier AS
BEGIN
  EXEC sys.sp_set_session_context N'mailroom.workspace_id', @p_workspace_id;
  EXEC sys.sp_set_session_context N'mailroom.background', N'off';
END;
