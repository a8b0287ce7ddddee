-- What a link's signature cannot say. An upload link names its document's id, and is used once that
-- row exists: a deleted document keeps its row. A download link passes no id.
-- A link ends with the key that made it. One that was made with a token names no key.
CREATE OR ALTER PROCEDURE mailroom.check_link
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_key_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @state nvarchar(32) = N'deleted';
  EXEC mailroom.enter_workspace @p_workspace_id;

  SELECT @state = state FROM mailroom.workspace_summary WHERE id = @p_workspace_id;
  IF @state = N'active'
    AND EXISTS (SELECT 1 FROM mailroom.api_key WHERE id = @p_key_id AND revoked_at IS NOT NULL)
    SET @state = N'revoked';
  IF @state = N'active' AND EXISTS (SELECT 1 FROM mailroom.document WHERE id = @p_document_id)
    SET @state = N'used';
  SELECT @state AS state;
END;
GO

GRANT EXECUTE ON mailroom.check_link TO mailroom_api;
