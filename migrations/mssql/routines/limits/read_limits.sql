-- Returns no row if the workspace is unknown or deleted.
CREATE OR ALTER PROCEDURE mailroom.read_limits @p_workspace_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT workspace_id, running_jobs, uploads_per_minute, stored_bytes, backlog, used_bytes,
    used_backlog
  FROM mailroom.workspace_usage WHERE workspace_id = @p_workspace_id;
END;
GO

GRANT EXECUTE ON mailroom.read_limits TO mailroom_api;
