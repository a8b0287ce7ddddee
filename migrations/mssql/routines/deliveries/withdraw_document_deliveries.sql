-- Gives up a locked document's waiting deliveries that are barred, and counts them. An attempt
-- under way is left to report its answer; if there is another, open_delivery refuses that.
CREATE OR ALTER PROCEDURE mailroom.withdraw_document_deliveries
  @p_document_id uniqueidentifier, @p_withdrawn int OUTPUT
AS
BEGIN
  DECLARE @job_id uniqueidentifier, @reason nvarchar(64);
  SET @p_withdrawn = 0;
  WHILE 1 = 1
  BEGIN
    SET @job_id = NULL;
    SELECT TOP (1) @job_id = j.id, @reason = b.reason
    FROM mailroom.delivery d
    JOIN mailroom.barred_delivery b ON b.id = d.id
    JOIN mailroom.job j ON j.id = d.job_id AND j.status = 'queued'
    WHERE d.document_id = @p_document_id AND d.status = 'pending';
    IF @job_id IS NULL BREAK;

    UPDATE mailroom.job SET last_error_category = @reason, last_error_detail = NULL
    WHERE id = @job_id;
    EXEC mailroom.give_up_job @job_id;
    SET @p_withdrawn = @p_withdrawn + 1;
  END;
END;
