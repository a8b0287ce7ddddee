-- The version that a document serves, to try a rule on, and whether the rule's fact stands for it. No
-- row if there is no such document.
CREATE OR ALTER PROCEDURE mailroom.read_trial_subject
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_fact nvarchar(4000),
  @p_with_text bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @version_id uniqueidentifier, @number int, @subject nvarchar(max);
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT @version_id = v.id, @number = v.number FROM mailroom.document_summary d
  JOIN mailroom.document_version v ON v.document_id = d.id AND v.number = d.served_version
  WHERE d.id = @p_document_id;
  EXEC mailroom.describe_subject @version_id, NULL, @p_with_text, @subject OUTPUT;
  SELECT @subject AS subject, CAST(IIF(EXISTS (
    SELECT 1 FROM mailroom.standing_fact
    WHERE document_id = @p_document_id AND number = @number AND fact = @p_fact), 1, 0) AS bit)
    AS has_happened
  WHERE @subject IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.read_trial_subject TO mailroom_api;
