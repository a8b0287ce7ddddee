-- Stores an edit, provided that the document is still at the revision it was made from.
CREATE OR ALTER PROCEDURE mailroom.update_document
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_revision int,
  @p_name nvarchar(4000), @p_words nvarchar(max), @p_classification nvarchar(4000),
  @p_tags nvarchar(max), @p_fields nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @updated bit;
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;

  UPDATE mailroom.document SET name = @p_name, classification = @p_classification,
    fields = @p_fields, revision = revision + 1, updated_at = SYSUTCDATETIME()
  WHERE id = @p_document_id AND revision = @p_revision AND deleted_at IS NULL;
  SET @updated = @@ROWCOUNT;

  IF @updated = 1
  BEGIN
    EXEC mailroom.set_tags_and_words @p_workspace_id, @p_document_id, @p_tags, @p_words;
    EXEC mailroom.append_event @p_workspace_id, 'document.updated', @p_document_id;
  END;
  COMMIT;
  SELECT @updated AS updated;
END;
GO

GRANT EXECUTE ON mailroom.update_document TO mailroom_api;
