-- A workspace's live leases of one kind. The workspace is left out of the WHERE clause, since its
-- index would lead through the whole backlog.
CREATE OR ALTER PROCEDURE mailroom.count_leases
  @p_workspace_id uniqueidentifier, @p_kind nvarchar(4000), @p_leases int OUTPUT
AS
BEGIN
  SELECT @p_leases = COALESCE(SUM(IIF(workspace_id = @p_workspace_id, 1, 0)), 0) FROM mailroom.job
  WHERE kind = @p_kind AND status = N'running' AND lease_until > SYSUTCDATETIME();
END;
