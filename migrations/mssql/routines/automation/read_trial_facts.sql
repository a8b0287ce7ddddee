-- The facts of the version that a document serves, to try a rule on. No row if there is no such document.
CREATE OR ALTER PROCEDURE mailroom.read_trial_facts
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_with_text bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @version_id uniqueidentifier, @facts nvarchar(max);
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT @version_id = v.id FROM mailroom.document_summary d
  JOIN mailroom.document_version v ON v.document_id = d.id AND v.number = d.served_version
  WHERE d.id = @p_document_id;
  EXEC mailroom.automation_facts @version_id, NULL, @p_with_text, @facts OUTPUT;
  SELECT @facts AS facts WHERE @facts IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.read_trial_facts TO mailroom_api;
