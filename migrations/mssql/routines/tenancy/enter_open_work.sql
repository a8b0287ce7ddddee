-- Enters the scope in which a worker's routine can find jobs, in any workspace, and nothing else.
CREATE OR ALTER PROCEDURE mailroom.enter_open_work AS
BEGIN
  DECLARE @scope nvarchar(8) = N'work';
  EXEC sys.sp_set_session_context N'mailroom.workspace_id', NULL;
  EXEC sys.sp_set_session_context N'mailroom.background', @scope;
END;
