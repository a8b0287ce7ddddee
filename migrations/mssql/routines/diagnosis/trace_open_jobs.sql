-- A workspace's oldest open job of each kind, and its newest jobs that need attention.
CREATE OR ALTER PROCEDURE mailroom.trace_open_jobs @p_workspace_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT * FROM mailroom.job_trace WHERE id IN (
    SELECT oldest.id FROM mailroom.job_kind k CROSS APPLY (
      SELECT TOP (1) j.id FROM mailroom.job j
      WHERE j.workspace_id = @p_workspace_id AND j.kind = k.kind
        AND j.status IN (N'queued', N'running')
      ORDER BY j.created_at) oldest
    UNION ALL
    SELECT newest.id FROM (
      SELECT TOP (@p_limit) j.id FROM mailroom.job j
      WHERE j.workspace_id = @p_workspace_id AND j.status = N'needs_attention'
        AND j.resolved_at IS NULL
      ORDER BY j.created_at DESC, j.id DESC) newest)
  ORDER BY created_at DESC, id DESC;
END;
GO

GRANT EXECUTE ON mailroom.trace_open_jobs TO mailroom_api;
