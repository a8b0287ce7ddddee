-- Names a scanner's signatures and gives their generation, which is higher for newer ones. A set keeps
-- the generation that it first got, so scanners that differ cannot take turns at being the newest.
CREATE OR ALTER PROCEDURE mailroom.note_signatures
  @p_engine_name nvarchar(4000), @p_engine_version nvarchar(4000), @p_signature_version nvarchar(4000),
  @p_set_name nvarchar(200) OUTPUT, @p_generation int OUTPUT
AS
BEGIN
  DECLARE @number numeric(20) = TRY_CAST(@p_signature_version AS numeric(20)), @locked int;
  SET @p_set_name = CONCAT(@p_engine_name, ' ', @p_engine_version, '/' + @p_signature_version);

  IF NOT EXISTS (SELECT 1 FROM mailroom.signature_set WHERE name = @p_set_name)
  BEGIN
    EXEC @locked = sys.sp_getapplock N'note_signatures', N'Exclusive';
    IF @locked < 0 THROW 50000, 'The lock on the signatures could not be taken.', 1;
    -- Only the last day counts, or one wrong number would hold back every later set.
    INSERT INTO mailroom.signature_set (name, number, is_advance)
    SELECT @p_set_name, @number, IIF(@p_engine_name = 'clamav' AND NOT EXISTS (
      SELECT 1 FROM mailroom.signature_set
      WHERE number > COALESCE(@number, -1) AND reported_at > DATEADD(day, -1, SYSUTCDATETIME())), 1, 0)
    WHERE NOT EXISTS (SELECT 1 FROM mailroom.signature_set WHERE name = @p_set_name);
  END;
  SELECT @p_generation = IIF(is_advance = 1, id, 0) FROM mailroom.signature_set WHERE name = @p_set_name;
END;
