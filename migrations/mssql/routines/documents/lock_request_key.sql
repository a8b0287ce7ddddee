-- Until the commit, so that of two requests racing on one idempotency key the second sees the first.
-- A range lock would hold the neighbouring key too, and deadlock with deleting that key's document.
CREATE OR ALTER PROCEDURE mailroom.lock_request_key
  @p_workspace_id uniqueidentifier, @p_key_hash nvarchar(4000)
AS
BEGIN
  IF @p_key_hash IS NULL RETURN;
  DECLARE @resource nvarchar(255) = CONCAT(@p_key_hash, @p_workspace_id), @result int;

  EXEC @result = sys.sp_getapplock @Resource = @resource, @LockMode = 'Exclusive';
  IF @result < 0 THROW 50000, 'The lock on the idempotency key could not be taken.', 1;
END;
