CREATE OR ALTER PROCEDURE mailroom.list_protected_orphans
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  SELECT container, name, protected_at FROM mailroom.protected_orphan ORDER BY container, name;
END;
