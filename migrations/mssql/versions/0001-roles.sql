-- A role says what a process may do. Each routine's file grants it to the roles that need it.
CREATE ROLE mailroom_process;        -- every app: read the schema's state, write a heartbeat
CREATE ROLE mailroom_background;     -- holds no grant; it only marks who may cross workspaces
CREATE ROLE mailroom_api;
CREATE ROLE mailroom_dispatcher;
CREATE ROLE mailroom_worker;         -- claim, renew and fail jobs of its own kinds
CREATE ROLE mailroom_content_worker; -- open clean content, and complete with an output
CREATE ROLE mailroom_scanner;        -- open unscanned content, and record a verdict
GO

-- Policies bind the owner too, and the operator's commands run as the owner.
DECLARE @statement nvarchar(400) =
  N'ALTER ROLE mailroom_background ADD MEMBER ' + QUOTENAME(USER_NAME());
EXEC sys.sp_executesql @statement;
