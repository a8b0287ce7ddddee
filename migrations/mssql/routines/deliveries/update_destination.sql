-- Stores an edit, provided that the destination is still at the revision it was made from. A null
-- secret keeps the one that it has.
CREATE OR ALTER PROCEDURE mailroom.update_destination
  @p_workspace_id uniqueidentifier, @p_id uniqueidentifier, @p_revision int,
  @p_name nvarchar(4000), @p_url nvarchar(4000), @p_check_url nvarchar(4000), @p_idempotent bit,
  @p_approved bit, @p_sealed_secret nvarchar(4000), @p_keep_old_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @updated bit;
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  UPDATE mailroom.destination SET name = @p_name, url = @p_url, check_url = @p_check_url,
    idempotent = @p_idempotent, approved = @p_approved,
    withdrawn_at = IIF(@p_approved = 1, withdrawn_at, SYSUTCDATETIME()),
    revision = revision + 1, updated_at = SYSUTCDATETIME()
  WHERE workspace_id = @p_workspace_id AND id = @p_id AND revision = @p_revision
    AND deleted_at IS NULL;
  SET @updated = @@ROWCOUNT;
  IF @updated = 1
  BEGIN
    EXEC mailroom.replace_secret @p_id, @p_sealed_secret, @p_keep_old_seconds;
    EXEC mailroom.append_event @p_workspace_id, 'destination.updated', @p_subject_id = @p_id;
  END;
  COMMIT;
  SELECT @updated AS updated;
END;
GO

GRANT EXECUTE ON mailroom.update_destination TO mailroom_api;
