CREATE OR ALTER PROCEDURE mailroom.count_workspace_remains @p_workspace_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT
    (SELECT COUNT_BIG(*) FROM mailroom.document WHERE workspace_id = @p_workspace_id) AS documents,
    (SELECT COUNT_BIG(*) FROM mailroom.stored_blob WHERE workspace_id = @p_workspace_id) AS blobs,
    (SELECT COUNT_BIG(*) FROM mailroom.job WHERE workspace_id = @p_workspace_id) AS jobs,
    CAST(IIF(
      EXISTS (SELECT 1 FROM mailroom.workspace WHERE id = @p_workspace_id AND deleted_at IS NOT NULL)
      AND NOT EXISTS (
        SELECT 1 FROM mailroom.open_workspace_purge WHERE workspace_id = @p_workspace_id),
      1, 0) AS bit) AS stalled;
END;
GO

GRANT EXECUTE ON mailroom.count_workspace_remains TO mailroom_api;
