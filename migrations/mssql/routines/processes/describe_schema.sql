-- What has been applied, and which roles each routine's file grants it to.
CREATE OR ALTER PROCEDURE mailroom.describe_schema
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  SELECT type, name, grantees FROM mailroom.schema_script;
END;
GO

GRANT EXECUTE ON mailroom.describe_schema TO mailroom_process;
