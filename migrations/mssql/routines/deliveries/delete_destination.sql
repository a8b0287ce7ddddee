-- Leaves a destination its name, for the deliveries and reports that went there, and erases its
-- addresses and secrets. save_automation locks the same row, so only one of the two can win.
CREATE OR ALTER PROCEDURE mailroom.delete_destination
  @p_workspace_id uniqueidentifier, @p_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32) = 'not_found', @rule_name nvarchar(510);
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  SELECT @outcome = 'deleted' FROM mailroom.destination WITH (UPDLOCK, INDEX (destination_pkey))
  WHERE workspace_id = @p_workspace_id AND id = @p_id AND deleted_at IS NULL;

  SELECT TOP (1) @rule_name = a.name FROM mailroom.automation a
  WHERE @outcome = 'deleted' AND a.workspace_id = @p_workspace_id AND a.deleted_at IS NULL
    AND CHARINDEX(LOWER(CONCAT(N'"destinationId":"', @p_id, N'"')), LOWER(a.steps)) > 0
  ORDER BY a.created_at;
  IF @rule_name IS NOT NULL SET @outcome = 'in_use';

  IF @outcome = 'deleted'
  BEGIN
    UPDATE mailroom.destination SET deleted_at = SYSUTCDATETIME(), approved = 0, url = N'',
      check_url = NULL, sealed_secret = N'', old_sealed_secret = NULL, old_secret_until = NULL,
      revision = revision + 1, updated_at = SYSUTCDATETIME()
    WHERE id = @p_id;
    EXEC mailroom.append_event @p_workspace_id, 'destination.deleted', @p_subject_id = @p_id;
  END;
  COMMIT;
  SELECT @outcome AS outcome, @rule_name AS rule_name;
END;
GO

GRANT EXECUTE ON mailroom.delete_destination TO mailroom_api;
