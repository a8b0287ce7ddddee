-- Keeps the decision on a request that was denied or deferred.
CREATE OR ALTER PROCEDURE mailroom.decline_report
  @p_workspace_id uniqueidentifier, @p_decision nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  EXEC mailroom.insert_report_decision @p_workspace_id, NULL, 'request', @p_decision;
END;
GO

GRANT EXECUTE ON mailroom.decline_report TO mailroom_api;
