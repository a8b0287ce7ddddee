-- The same facts for a worker, about its own job's report alone. No row without the lease.
CREATE OR ALTER PROCEDURE mailroom.rebuild_report_context
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @document_id uniqueidentifier, @destination_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT @document_id = document_id, @destination_id = destination_id
  FROM mailroom.report WHERE @held = 1 AND id = @p_job_id;
  IF @document_id IS NOT NULL
    EXEC mailroom.read_report_context @p_workspace_id, @document_id, @destination_id;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.rebuild_report_context TO mailroom_reporter;
