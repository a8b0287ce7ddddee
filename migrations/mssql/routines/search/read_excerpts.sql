-- The text of each of @p_parts, [{"id", "part"}], with as much of the next part as its words cover.
CREATE OR ALTER PROCEDURE mailroom.read_excerpts @p_workspace_id uniqueidentifier, @p_parts nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT wanted.id, p.number AS page, CONCAT(p.text, LEFT(n.text, 1000)) AS text
  FROM OPENJSON(@p_parts) WITH (id uniqueidentifier, part int) wanted
  JOIN mailroom.searchable_text s ON s.document_id = wanted.id
  JOIN mailroom.text_page p ON p.reading_id = s.reading_id AND p.part = wanted.part
  LEFT JOIN mailroom.text_page n
    ON n.reading_id = p.reading_id AND n.part = p.part + 1 AND n.number = p.number
  OPTION (LOOP JOIN);
END;
GO

GRANT EXECUTE ON mailroom.read_excerpts TO mailroom_api;
