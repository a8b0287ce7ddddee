-- Stores and indexes @p_parts, [{"part", "number", "source", "text", "words", "keys"}]. A part that is
-- there already is left as it is, so a call whose answer was lost can be made again.
CREATE OR ALTER PROCEDURE mailroom.store_text_parts
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_blob_id uniqueidentifier,
  @p_reading_id uniqueidentifier, @p_parts nvarchar(max)
AS
BEGIN
  -- A call's parts commit together, so one of them tells of all.
  IF EXISTS (
    SELECT 1 FROM mailroom.text_page
    WHERE reading_id = @p_reading_id AND part = CAST(JSON_VALUE(@p_parts, '$[0].part') AS int)) RETURN;

  INSERT INTO mailroom.text_page
    (workspace_id, document_id, blob_id, reading_id, part, number, source, text, words)
  SELECT @p_workspace_id, @p_document_id, @p_blob_id, @p_reading_id, p.part, p.number, p.source, p.text, p.words
  FROM OPENJSON(@p_parts)
    WITH (part int, number int, source nvarchar(4000), text nvarchar(max), words nvarchar(max)) p
  OPTION (LOOP JOIN);

  -- The keys of pairs, which begin with #, would triple the rows.
  INSERT INTO mailroom.text_index (workspace_id, document_id, reading_id, part, word)
  SELECT @p_workspace_id, @p_document_id, @p_reading_id, p.part, k.value
  FROM OPENJSON(@p_parts) WITH (part int, keys nvarchar(max)) p CROSS APPLY STRING_SPLIT(p.keys, N' ') k
  WHERE k.value COLLATE Latin1_General_100_BIN2 LIKE N'[^#]%'
  OPTION (LOOP JOIN);
END;
