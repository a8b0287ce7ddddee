-- For the operator: some of the secrets in use that are not under the given key.
CREATE OR ALTER PROCEDURE mailroom.list_stale_secrets
  @p_key_id nvarchar(4000), @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  SELECT TOP (@p_limit) id, sealed_secret FROM (
    SELECT id, sealed_secret FROM mailroom.destination WHERE deleted_at IS NULL
    UNION ALL
    SELECT id, old_sealed_secret FROM mailroom.destination WHERE old_secret_until > SYSUTCDATETIME()) s
  WHERE LEFT(sealed_secret, LEN(@p_key_id)) <> @p_key_id;
END;
