-- For `migrate`, which also indexes text whose gate is closed: it may open again.
CREATE OR ALTER PROCEDURE mailroom.read_stored_text @p_reading_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;

  SELECT number, source, text FROM mailroom.text_page WHERE reading_id = @p_reading_id ORDER BY part;
END;
