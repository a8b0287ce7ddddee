-- A workspace's backlog and unresolved alerts, by kind and status.
CREATE OR ALTER PROCEDURE mailroom.count_open_jobs @p_workspace_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  -- Two halves, so that each matches a filtered index.
  SELECT kind, status, COUNT(*) AS jobs FROM mailroom.job
  WHERE workspace_id = @p_workspace_id AND status IN (N'queued', N'running')
  GROUP BY kind, status
  UNION ALL
  SELECT kind, status, COUNT(*) AS jobs FROM mailroom.job
  WHERE workspace_id = @p_workspace_id AND status = N'needs_attention' AND resolved_at IS NULL
  GROUP BY kind, status;
END;
GO

GRANT EXECUTE ON mailroom.count_open_jobs TO mailroom_api;
