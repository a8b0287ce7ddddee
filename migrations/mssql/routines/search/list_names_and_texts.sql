-- For `migrate`: the next @p_limit live documents, with a row for each of their texts.
CREATE OR ALTER PROCEDURE mailroom.list_names_and_texts @p_after uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;

  SELECT d.id, d.name, o.reading_id AS reading
  FROM (
    SELECT TOP (@p_limit) c.id, c.name FROM mailroom.document c
    WHERE c.deleted_at IS NULL AND (@p_after IS NULL OR c.id > @p_after) ORDER BY c.id) d
  LEFT JOIN mailroom.job_output o ON o.document_id = d.id AND o.reading_id IS NOT NULL
  ORDER BY d.id OPTION (RECOMPILE);
END;
