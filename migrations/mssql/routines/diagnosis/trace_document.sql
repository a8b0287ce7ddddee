-- A document's newest jobs.
CREATE OR ALTER PROCEDURE mailroom.trace_document
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT TOP (@p_limit) * FROM mailroom.job_trace WHERE document_id = @p_document_id
  ORDER BY created_at DESC, id DESC;
END;
GO

GRANT EXECUTE ON mailroom.trace_document TO mailroom_api;
