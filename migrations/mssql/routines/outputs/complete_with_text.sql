-- The pages, [{"number", "source", "text"}], their search words, the end of the job and the fact,
-- in one transaction.
CREATE OR ALTER PROCEDURE mailroom.complete_with_text
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_pages nvarchar(max), @p_words nvarchar(max), @p_handler_revision int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier, @version_id uniqueidentifier,
    @kind nvarchar(40), @page_count int, @blob_id uniqueidentifier, @number int, @is_first bit,
    @other_id uniqueidentifier;
  DECLARE @others TABLE (id uniqueidentifier NOT NULL, number int NOT NULL);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    SELECT @document_id = document_id, @version_id = version_id, @kind = kind
    FROM mailroom.job WHERE id = @p_job_id;
    EXEC mailroom.require_output @kind, 'text';

    SELECT @blob_id = blob_id, @number = number FROM mailroom.document_version WHERE id = @version_id;
    SET @is_first = IIF(EXISTS (SELECT 1 FROM mailroom.text_page WHERE blob_id = @blob_id), 0, 1);
    SET @page_count = (SELECT COUNT(*) FROM OPENJSON(@p_pages));
    EXEC mailroom.store_output @p_job_id, @p_handler_revision, @p_page_count = @page_count;
    INSERT INTO mailroom.text_page (workspace_id, document_id, blob_id, number, source, text)
    SELECT @p_workspace_id, @document_id, @blob_id, p.number, p.source, p.text
    FROM OPENJSON(@p_pages) WITH (number int, source nvarchar(4000), text nvarchar(max)) p
    OPTION (LOOP JOIN);

    -- Older bytes that are read late must not take the current ones' place in the index.
    IF EXISTS (
      SELECT 1 FROM mailroom.document d
      JOIN mailroom.document_version v ON v.document_id = d.id AND v.number = d.current_version
      WHERE d.id = @document_id AND v.blob_id = @blob_id)
    BEGIN
      DELETE FROM mailroom.text_word WHERE document_id = @document_id;
      INSERT INTO mailroom.text_word (workspace_id, document_id, blob_id, word)
      SELECT @p_workspace_id, @document_id, @blob_id, value FROM OPENJSON(@p_words)
      OPTION (LOOP JOIN);
    END;

    IF EXISTS (SELECT 1 FROM mailroom.gated_version WHERE id = @version_id AND gate = 'open')
      EXEC mailroom.publish_fact @p_job_id, 'document_version.text_extracted';

    -- This job also stood for the rescans that ended while it was open, and for the first clean version.
    INSERT INTO @others (id, number)
    SELECT id, number FROM (
      SELECT id, number, MIN(number) OVER () AS first_number FROM mailroom.gated_version
      WHERE document_id = @document_id AND blob_id = @blob_id) open_version
    WHERE @is_first = 1 AND number <> @number AND (number = first_number OR number > @number);
    WHILE EXISTS (SELECT 1 FROM @others)
    BEGIN
      SET @other_id = (SELECT TOP (1) id FROM @others ORDER BY number);
      EXEC mailroom.publish_fact @p_job_id, 'document_version.text_extracted', @p_is_repeat = 1,
        @p_version_id = @other_id;
      DELETE FROM @others WHERE id = @other_id;
    END;
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.complete_with_text TO mailroom_extractor;
