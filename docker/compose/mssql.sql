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
