-- A random id whose leading six bytes are the time. Open jobs then share a few pages of each index,
-- however many have finished. Never use it for a secret.
CREATE OR ALTER PROCEDURE mailroom.ordered_id @p_id uniqueidentifier OUTPUT AS
BEGIN
  -- SQL Server sorts an id by its last six bytes first.
  SET @p_id = CAST(CAST(NEWID() AS binary(10))
    + CAST(DATEDIFF_BIG(millisecond, '19700101', SYSUTCDATETIME()) AS binary(6)) AS uniqueidentifier);
END;
