-- Raises the cross-workspace flag. The policies honour it only for the marker role's logins.
CREATE OR ALTER PROCEDURE mailroom.enter_all_workspaces AS
BEGIN
  EXEC sys.sp_set_session_context N'mailroom.workspace_id', NULL;
  EXEC sys.sp_set_session_context N'mailroom.background', N'on';
END;
