-- A workspace's destination, without its secret.
CREATE OR ALTER VIEW mailroom.destination_summary AS
SELECT id, workspace_id, name, type, url, check_url, idempotent, approved, revision, created_at,
  updated_at, CASE WHEN old_secret_until > SYSUTCDATETIME() THEN old_secret_until END AS old_secret_expires_at
FROM mailroom.destination WHERE workspace_id IS NOT NULL AND deleted_at IS NULL;
GO

GRANT SELECT ON mailroom.destination_summary TO mailroom_api;
