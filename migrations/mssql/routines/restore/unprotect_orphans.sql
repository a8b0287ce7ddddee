-- Leaves one blob to orphan deletion, or all of them if none is named.
CREATE OR ALTER PROCEDURE mailroom.unprotect_orphans @p_container nvarchar(4000), @p_name nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DELETE FROM mailroom.protected_orphan
  WHERE @p_name IS NULL OR (container = @p_container AND name = @p_name);
  SELECT @@ROWCOUNT AS lifted;
END;
