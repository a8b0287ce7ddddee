-- The next parts of a text that is too long for begin_automation's answer. No row without the lease.
CREATE OR ALTER PROCEDURE mailroom.read_automation_text
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier, @p_from int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT p.reading_id, p.part_count, p.number, p.source, p.text
  FROM mailroom.job j JOIN mailroom.gated_text_page p ON p.version_id = j.version_id
  WHERE j.id = @p_job_id AND j.kind = 'automation' AND @held = 1
    AND p.part >= @p_from AND p.part < @p_from + 128
  ORDER BY p.part;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.read_automation_text TO mailroom_automator;
