-- Adds the policy's next revision, unless another edit has done so first.
CREATE OR ALTER PROCEDURE mailroom.save_report_policy
  @p_workspace_id uniqueidentifier, @p_revision int, @p_version int, @p_rules nvarchar(max),
  @p_compatibility_version int, @p_compatibility nvarchar(max), @p_changed_by nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @saved int;
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  INSERT INTO mailroom.report_policy
    (workspace_id, revision, version, rules, compatibility_version, compatibility, changed_by)
  SELECT @p_workspace_id, @p_revision, @p_version, @p_rules, @p_compatibility_version,
    @p_compatibility, @p_changed_by
  WHERE NOT EXISTS (
    SELECT 1 FROM mailroom.report_policy WITH (UPDLOCK, SERIALIZABLE)
    WHERE workspace_id = @p_workspace_id AND revision = @p_revision);
  SET @saved = @@ROWCOUNT;
  IF @saved = 1 EXEC mailroom.append_event @p_workspace_id, 'report_policy.updated';
  COMMIT;
  SELECT CAST(@saved AS bit) AS saved;
END;
GO

GRANT EXECUTE ON mailroom.save_report_policy TO mailroom_api;
