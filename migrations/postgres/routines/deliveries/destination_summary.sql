-- A workspace's destination, without its secret.
CREATE OR REPLACE VIEW destination_summary AS
SELECT id, workspace_id, name, type, url, check_url, idempotent, approved, revision, created_at,
  updated_at, CASE WHEN old_secret_until > now() THEN old_secret_until END AS old_secret_expires_at
FROM destination WHERE workspace_id IS NOT NULL AND deleted_at IS NULL;

GRANT SELECT ON destination_summary TO mailroom_api;
