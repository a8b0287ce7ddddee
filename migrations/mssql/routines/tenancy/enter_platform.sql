-- Enters the platform's scope, which holds no workspace's documents, jobs or keys.
CREATE OR ALTER PROCEDURE mailroom.enter_platform AS
BEGIN
  DECLARE @scope nvarchar(8) = N'platform';
  EXEC sys.sp_set_session_context N'mailroom.workspace_id', NULL;
  EXEC sys.sp_set_session_context N'mailroom.background', @scope;
END;
