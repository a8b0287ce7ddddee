-- A secret is sealed for one id. If the webhook has another, nothing changes, and the caller learns
-- which to seal for. The secret is taken by a new or removed webhook, and otherwise only on request.
CREATE OR ALTER PROCEDURE mailroom.set_platform_webhook
  @p_id uniqueidentifier, @p_url nvarchar(4000), @p_idempotent bit, @p_sealed_secret nvarchar(4000),
  @p_rotate_secret bit, @p_keep_old_seconds int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @id uniqueidentifier, @created bit, @new_secret nvarchar(4000), @keep_old_seconds int;
  EXEC mailroom.enter_platform;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_request_key NULL, N'platform webhook';
  INSERT INTO mailroom.destination (id, name, type, url, idempotent, approved, sealed_secret)
  SELECT @p_id, N'Platform', N'webhook', @p_url, @p_idempotent, 0, @p_sealed_secret
  WHERE NOT EXISTS (SELECT 1 FROM mailroom.destination WHERE workspace_id IS NULL);
  SELECT @id = id, @created = IIF(approved = 1, 0, 1) FROM mailroom.destination
  WHERE workspace_id IS NULL;
  SET @new_secret = CASE WHEN @created = 1 OR @p_rotate_secret = 1 THEN @p_sealed_secret END;
  SET @keep_old_seconds = IIF(@created = 1, 0, @p_keep_old_seconds);

  UPDATE mailroom.destination SET url = @p_url, idempotent = @p_idempotent, approved = 1,
    revision = revision + 1, updated_at = SYSUTCDATETIME()
  WHERE id = @p_id
    AND (@created = 1 OR @p_rotate_secret = 1 OR url <> @p_url OR idempotent <> @p_idempotent
      OR old_secret_until > DATEADD(second, @p_keep_old_seconds, SYSUTCDATETIME()));
  IF @@ROWCOUNT = 1 EXEC mailroom.replace_secret @p_id, @new_secret, @keep_old_seconds;
  COMMIT;
  SELECT @id AS id, @created AS created;
END;
GO

GRANT EXECUTE ON mailroom.set_platform_webhook TO mailroom_api;
