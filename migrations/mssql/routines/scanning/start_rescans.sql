-- An operator's rescan of some of a document's versions, [number], unless it has gained one since
-- find_rescans saw it. An appeal may lift a blob's mark, so no app is ever granted this routine.
CREATE OR ALTER PROCEDURE mailroom.start_rescans
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_current_version int,
  @p_numbers nvarchar(max), @p_appeal bit, @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @started bit, @current int, @number int = 0, @version_id uniqueidentifier,
    @blob_id uniqueidentifier, @job_id uniqueidentifier;
  DECLARE @numbers TABLE (number int NOT NULL);
  INSERT INTO @numbers (number) SELECT n.number FROM OPENJSON(@p_numbers) WITH (number int '$') n;

  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_document @p_document_id, @current OUTPUT;
  SET @started = IIF(@current = @p_current_version, 1, 0);

  -- The current bytes always go last, or rescanning older ones would make those current.
  WHILE @started = 1 AND @number < @current
  BEGIN
    SELECT @number = COALESCE(MIN(number), @current) FROM @numbers
    WHERE number > @number AND number < @current;
    SELECT @version_id = id, @blob_id = blob_id FROM mailroom.document_version
    WHERE document_id = @p_document_id AND number = @number;

    EXEC mailroom.add_rescan_version @version_id, @p_correlation_id, @job_id OUTPUT;
    IF @p_appeal = 1 AND EXISTS (SELECT 1 FROM @numbers WHERE number = @number)
      UPDATE mailroom.blob SET appeal_job_id = @job_id WHERE id = @blob_id;
  END;
  COMMIT;
  SELECT @started AS started;
END;
