CREATE OR ALTER PROCEDURE mailroom.create_workspace @p_name nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @id uniqueidentifier = NEWID();
  EXEC mailroom.enter_workspace @id;

  INSERT INTO mailroom.workspace (id, name) VALUES (@id, @p_name);
  SELECT id, name, created_at FROM mailroom.workspace WHERE id = @id;
END;
