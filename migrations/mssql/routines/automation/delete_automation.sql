CREATE OR ALTER PROCEDURE mailroom.delete_automation
  @p_workspace_id uniqueidentifier, @p_automation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @deleted bit;
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;

  UPDATE mailroom.automation
  SET deleted_at = SYSUTCDATETIME(), enabled = 0, conditions = '{}', steps = '[]'
  WHERE id = @p_automation_id AND deleted_at IS NULL;
  SET @deleted = @@ROWCOUNT;
  IF @deleted = 1
    EXEC mailroom.append_event @p_workspace_id, 'automation.deleted', @p_subject_id = @p_automation_id;
  COMMIT;
  SELECT @deleted AS deleted;
END;
GO

GRANT EXECUTE ON mailroom.delete_automation TO mailroom_api;
