-- Says where each of @p_terms, [{"term", "inName", "inText", "keys"}], stands in each document that has
-- it. Hits are counted in a text's first 32 parts, whose length is `size`. `part` is the first that
-- holds the term, however late.
CREATE OR ALTER PROCEDURE mailroom.match_documents
  @p_workspace_id uniqueidentifier, @p_ids nvarchar(max), @p_terms nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT m.id, m.term, m.is_in_name, m.hits, m.size, m.part FROM (
    SELECT n.document_id AS id, t.term, CAST(IIF(CHARINDEX(t.in_name, n.words) > 0, 1, 0) AS bit) AS is_in_name,
      CAST(COALESCE(h.hits, 0) AS int) AS hits, CAST(COALESCE(h.size, 0) AS int) AS size,
      CASE WHEN h.part IS NULL AND s.part_count > 32 THEN (
        SELECT TOP (1) p.part FROM mailroom.text_index i
        JOIN mailroom.text_page p ON p.reading_id = i.reading_id AND p.part = i.part
        WHERE i.workspace_id = @p_workspace_id AND i.reading_id = s.reading_id
          AND i.word LIKE t.lead_key AND CHARINDEX(t.in_text, p.words) > 0
        ORDER BY p.part) ELSE h.part END AS part
    FROM OPENJSON(@p_ids) WITH (id uniqueidentifier '$') wanted
    JOIN mailroom.name_index n ON n.document_id = wanted.id
    LEFT JOIN mailroom.searchable_text s ON s.document_id = wanted.id
    CROSS JOIN (
      SELECT j.term, j.in_name COLLATE Latin1_General_100_BIN2 AS in_name,
        j.in_text COLLATE Latin1_General_100_BIN2 AS in_text,
        REPLACE(LEFT(j.keys, CHARINDEX(N' ', j.keys + N' ') - 1) COLLATE Latin1_General_100_BIN2, N'*', N'%') AS lead_key
      FROM OPENJSON(@p_terms) WITH (term int, in_name nvarchar(4000) '$.inName',
        in_text nvarchar(4000) '$.inText', keys nvarchar(4000)) j) t
    CROSS APPLY (
      SELECT SUM(c.hits) AS hits, SUM(c.size) AS size, MIN(CASE WHEN c.hits > 0 THEN c.part END) AS part
      FROM (
        SELECT p.part, DATALENGTH(p.words) / 2 AS size,
          (DATALENGTH(p.words) - DATALENGTH(REPLACE(p.words, t.in_text, N''))) / DATALENGTH(t.in_text) AS hits
        FROM mailroom.text_page p WHERE p.reading_id = s.reading_id AND p.part < 32) c) h) m
  WHERE m.is_in_name = 1 OR m.part IS NOT NULL
  OPTION (LOOP JOIN);
END;
GO

GRANT EXECUTE ON mailroom.match_documents TO mailroom_api;
