-- For the operator: the same secret under another key, unless an admin has ended it meanwhile.
CREATE OR ALTER PROCEDURE mailroom.reseal_secret
  @p_id uniqueidentifier, @p_before nvarchar(4000), @p_after nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  UPDATE mailroom.destination SET sealed_secret = @p_after
  WHERE id = @p_id AND sealed_secret = @p_before;
  UPDATE mailroom.destination SET old_sealed_secret = @p_after
  WHERE id = @p_id AND old_sealed_secret = @p_before;
END;
