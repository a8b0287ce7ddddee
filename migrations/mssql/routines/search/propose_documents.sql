-- The next documents, newest first, that the indexes file under every one of @p_terms. It may name too
-- many, and knows nothing of the gate: match_documents decides.
CREATE OR ALTER PROCEDURE mailroom.propose_documents
  @p_workspace_id uniqueidentifier, @p_terms nvarchar(max), @p_before_time datetime2(3),
  @p_before_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @keys TABLE (term int NOT NULL, pattern nvarchar(128) COLLATE Latin1_General_100_BIN2 NOT NULL);
  DECLARE @filed TABLE (term int NOT NULL, id uniqueidentifier NOT NULL);
  EXEC mailroom.enter_workspace @p_workspace_id;

  INSERT INTO @keys (term, pattern)
  SELECT t.term, REPLACE(k.value COLLATE Latin1_General_100_BIN2, N'*', N'%')
  FROM OPENJSON(@p_terms) WITH (term int, keys nvarchar(max)) t CROSS APPLY STRING_SPLIT(t.keys, N' ') k
  WHERE k.value COLLATE Latin1_General_100_BIN2 NOT LIKE N'#%';

  INSERT INTO @filed (term, id)
  SELECT k.term, i.document_id
  FROM @keys k JOIN mailroom.text_index i ON i.workspace_id = @p_workspace_id AND i.word LIKE k.pattern
  GROUP BY k.term, i.document_id
  HAVING COUNT(DISTINCT k.pattern) = (SELECT COUNT(*) FROM @keys c WHERE c.term = k.term)
  UNION
  SELECT t.term, n.document_id
  FROM OPENJSON(@p_terms) WITH (term int, in_name nvarchar(4000) '$.inName') t
  JOIN mailroom.name_index n ON n.workspace_id = @p_workspace_id
    AND CHARINDEX(t.in_name COLLATE Latin1_General_100_BIN2, n.words) > 0;

  SELECT TOP (@p_limit) d.id, d.created_at FROM mailroom.document d
  WHERE d.id IN (
      SELECT id FROM @filed GROUP BY id HAVING COUNT(*) = (SELECT COUNT(*) FROM OPENJSON(@p_terms)))
    AND (d.created_at < @p_before_time OR (d.created_at = @p_before_time AND d.id < @p_before_id))
  ORDER BY d.created_at DESC, d.id DESC;
END;
GO

GRANT EXECUTE ON mailroom.propose_documents TO mailroom_api;
