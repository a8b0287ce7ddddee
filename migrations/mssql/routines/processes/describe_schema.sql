-- What has been applied, and which roles each routine's file grants it to. Every app asks as it
-- starts, so this is where one that is too old is turned away, even if it names no version.
CREATE OR ALTER PROCEDURE mailroom.describe_schema
  @p_built_for int = 0
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @oldest_served int = (SELECT MAX(TRY_CAST(LEFT(name, 4) AS int)) FROM mailroom.schema_script
    WHERE type = N'version' AND name LIKE N'%-breaking');
  IF @p_built_for < @oldest_served
  BEGIN
    DECLARE @message nvarchar(400) = CONCAT(
      N'This build is too old for the schema, which serves only apps built for version ',
      @oldest_served, N' or later. Deploy the release that migrated it.');
    THROW 50426, @message, 1;
  END;
  SELECT type, name, grantees FROM mailroom.schema_script;
END;
GO

GRANT EXECUTE ON mailroom.describe_schema TO mailroom_process;
