-- One page of the workspaces that have not been purged, newest first.
CREATE OR ALTER PROCEDURE mailroom.list_workspaces
  @p_external_id nvarchar(4000), @p_before_time datetime2(3), @p_before_id uniqueidentifier,
  @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_platform;
  SELECT TOP (@p_limit) id, name, external_id, state, created_at, deleted_at, purged_at
  FROM mailroom.workspace_summary
  WHERE purged_at IS NULL AND (@p_external_id IS NULL OR external_id = @p_external_id)
    AND (@p_before_id IS NULL OR (created_at <= @p_before_time
      AND (created_at < @p_before_time OR id < @p_before_id)))
  ORDER BY created_at DESC, id DESC
  OPTION (RECOMPILE);
END;
GO

GRANT EXECUTE ON mailroom.list_workspaces TO mailroom_api;
