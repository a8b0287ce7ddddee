-- The pages, [{"number", "source", "text"}], their search words, the end of the job and the fact,
-- in one transaction.
CREATE OR ALTER PROCEDURE mailroom.complete_with_text
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_pages nvarchar(max), @p_words nvarchar(max), @p_handler_revision int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier, @version_id uniqueidentifier,
    @kind nvarchar(40), @page_count int;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  IF @held = 1
  BEGIN
    SELECT @document_id = document_id, @version_id = version_id, @kind = kind
    FROM mailroom.job WHERE id = @p_job_id;
    EXEC mailroom.require_output @kind, 'text';

    EXEC mailroom.clear_output @document_id, @version_id, @kind;
    INSERT INTO mailroom.text_page (workspace_id, document_id, version_id, number, source, text)
    SELECT @p_workspace_id, @document_id, @version_id, p.number, p.source, p.text
    FROM OPENJSON(@p_pages) WITH (number int, source nvarchar(4000), text nvarchar(max)) p;
    SET @page_count = @@ROWCOUNT;
    INSERT INTO mailroom.job_output
      (workspace_id, document_id, version_id, kind, page_count, handler_revision)
    VALUES (@p_workspace_id, @document_id, @version_id, @kind, @page_count, @p_handler_revision);

    -- An older version that is read late must not take the current one's place in the index.
    IF EXISTS (
      SELECT 1 FROM mailroom.document_version v JOIN mailroom.document d ON d.id = v.document_id
      WHERE v.id = @version_id AND v.number = d.current_version)
    BEGIN
      DELETE FROM mailroom.text_word WHERE document_id = @document_id;
      INSERT INTO mailroom.text_word (workspace_id, document_id, version_id, word)
      SELECT @p_workspace_id, @document_id, @version_id, value FROM OPENJSON(@p_words);
    END;

    EXEC mailroom.finish_job @p_job_id, 'succeeded';
    IF EXISTS (SELECT 1 FROM mailroom.gated_version WHERE id = @version_id AND gate = 'open')
      EXEC mailroom.publish_fact @p_job_id, 'document_version.text_extracted';
  END;
  COMMIT;
  SELECT @held AS held;
END;
GO

GRANT EXECUTE ON mailroom.complete_with_text TO mailroom_extractor;
