-- Makes room for a job's output: what its kind made of the version before goes, text included.
CREATE OR ALTER PROCEDURE mailroom.clear_output
  @p_document_id uniqueidentifier, @p_version_id uniqueidentifier, @p_kind nvarchar(40)
AS
BEGIN
  IF EXISTS (SELECT 1 FROM mailroom.job_kind WHERE kind = @p_kind AND output = 'text')
  BEGIN
    DELETE FROM mailroom.text_page WHERE version_id = @p_version_id;
    DELETE FROM mailroom.text_word
    WHERE document_id = @p_document_id AND version_id = @p_version_id;
  END;
  DELETE FROM mailroom.job_output WHERE version_id = @p_version_id AND kind = @p_kind;
END;
