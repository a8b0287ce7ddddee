-- For `migrate`: replaces the words of a document's name, and the parts of one of its texts.
CREATE OR ALTER PROCEDURE mailroom.reindex_document
  @p_document_id uniqueidentifier, @p_words nvarchar(max), @p_reading_id uniqueidentifier,
  @p_parts nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @workspace_id uniqueidentifier, @blob_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.enter_all_workspaces;
  SELECT @workspace_id = workspace_id FROM mailroom.document WHERE id = @p_document_id;
  EXEC mailroom.set_tags_and_words @workspace_id, @p_document_id, NULL, @p_words;

  IF @p_reading_id IS NOT NULL
  BEGIN
    SELECT @blob_id = blob_id FROM mailroom.job_output
    WHERE document_id = @p_document_id AND reading_id = @p_reading_id;
    UPDATE mailroom.job_output SET part_count = (SELECT COUNT(*) FROM OPENJSON(@p_parts))
    WHERE document_id = @p_document_id AND reading_id = @p_reading_id;
    DELETE FROM mailroom.text_page WHERE reading_id = @p_reading_id;
    EXEC mailroom.store_text_parts @workspace_id, @p_document_id, @blob_id, @p_reading_id, @p_parts;
  END;
  COMMIT;
END;
