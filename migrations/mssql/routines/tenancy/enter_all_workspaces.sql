-- Raises the cross-workspace flag. The policies honour it only for the marker role's logins, so any
-- other is refused here: it would take the rows that it cannot see for rows that do not exist.
CREATE OR ALTER PROCEDURE mailroom.enter_all_workspaces AS
BEGIN
  DECLARE @message nvarchar(200) =
    N'Permission denied: this login lacks the role mailroom_background, and cannot cross '
    + N'workspaces. Run `mailroom migrate`, then `mailroom provision`.';
  IF COALESCE(IS_ROLEMEMBER(N'mailroom_background', ORIGINAL_LOGIN()), 0) = 0
    THROW 50403, @message, 1;
  EXEC sys.sp_set_session_context N'mailroom.workspace_id', NULL;
  EXEC sys.sp_set_session_context N'mailroom.background', N'on';
END;
