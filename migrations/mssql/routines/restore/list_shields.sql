CREATE OR ALTER PROCEDURE mailroom.list_shields
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  SELECT container, name, shielded_at FROM mailroom.shielded_blob ORDER BY container, name;
END;
