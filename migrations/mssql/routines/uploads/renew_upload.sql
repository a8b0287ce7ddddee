-- Extends an upload's lease, unless it has run out or its workspace is deleted.
CREATE OR ALTER PROCEDURE mailroom.renew_upload
  @p_workspace_id uniqueidentifier, @p_blob_id uniqueidentifier, @p_lease_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32) = N'deleted';
  EXEC mailroom.enter_workspace @p_workspace_id;

  IF EXISTS (SELECT 1 FROM mailroom.workspace WHERE id = @p_workspace_id AND deleted_at IS NULL)
  BEGIN
    UPDATE mailroom.upload SET lease_until = DATEADD(second, @p_lease_seconds, SYSUTCDATETIME())
    WHERE id = @p_blob_id AND lease_until > SYSUTCDATETIME();
    SET @outcome = IIF(@@ROWCOUNT = 1, N'renewed', N'expired');
  END;
  SELECT @outcome AS outcome;
END;
GO

GRANT EXECUTE ON mailroom.renew_upload TO mailroom_api;
