-- Keeps the decision on a request that was denied or deferred.
CREATE OR ALTER PROCEDURE mailroom.decline_report
  @p_workspace_id uniqueidentifier, @p_decision nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @id uniqueidentifier, @outcome nvarchar(4000), @reason nvarchar(4000);
  SELECT @id = d.id, @outcome = d.outcome, @reason = d.reasonCode FROM OPENJSON(@p_decision)
    WITH (id uniqueidentifier, outcome nvarchar(4000), reasonCode nvarchar(4000)) d;
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  EXEC mailroom.insert_report_decision @p_workspace_id, NULL, 'request', @p_decision;
  EXEC mailroom.append_event @p_workspace_id, 'report.declined', NULL, @id, @outcome, @reason;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.decline_report TO mailroom_api;
