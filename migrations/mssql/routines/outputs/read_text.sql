-- The next parts of a version's text, through the gate.
CREATE OR ALTER PROCEDURE mailroom.read_text
  @p_workspace_id uniqueidentifier, @p_version_id uniqueidentifier, @p_from int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT p.reading_id, p.part_count, p.number, p.source, p.text FROM mailroom.gated_text_page p
  WHERE p.version_id = @p_version_id AND p.part >= @p_from AND p.part < @p_from + 128 ORDER BY p.part;
END;
GO

GRANT EXECUTE ON mailroom.read_text TO mailroom_api;
