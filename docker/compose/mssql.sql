-- Runs on every start. Apps log in as contained users.
EXEC sp_configure 'contained database authentication', 1;
RECONFIGURE;
GO
IF DB_ID('mailroom') IS NULL CREATE DATABASE mailroom CONTAINMENT = PARTIAL;
GO
-- Only if it is off: the change waits for every other connection to close.
IF EXISTS (SELECT 1 FROM sys.databases WHERE name = 'mailroom' AND is_read_committed_snapshot_on = 0)
  ALTER DATABASE mailroom SET READ_COMMITTED_SNAPSHOT ON;
GO
USE mailroom;
GO
-- Row-level security reads SESSION_CONTEXT, which can give wrong results in a parallel plan.
ALTER DATABASE SCOPED CONFIGURATION SET MAXDOP = 1;
GO
-- Not sa: it enters as dbo, which cannot hold the role that crosses workspaces.
IF DATABASE_PRINCIPAL_ID('mailroom_owner') IS NULL
  CREATE USER mailroom_owner WITH PASSWORD = '$(OWNER_PASSWORD)';
ALTER ROLE db_owner ADD MEMBER mailroom_owner;
GO
