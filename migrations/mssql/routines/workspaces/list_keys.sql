-- One page of a workspace's keys, newest first.
CREATE OR ALTER PROCEDURE mailroom.list_keys
  @p_workspace_id uniqueidentifier, @p_before_time datetime2(3), @p_before_id uniqueidentifier,
  @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT TOP (@p_limit) id, role, created_at, revoked_at FROM mailroom.api_key
  WHERE workspace_id = @p_workspace_id
    AND (@p_before_id IS NULL OR (created_at <= @p_before_time
      AND (created_at < @p_before_time OR id < @p_before_id)))
  ORDER BY created_at DESC, id DESC;
END;
GO

GRANT EXECUTE ON mailroom.list_keys TO mailroom_api;
