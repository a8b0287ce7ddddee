-- A workspace's destination, without its secret.
CREATE OR REPLACE VIEW destination_summary AS
SELECT id, workspace_id, name, type, url, check_url, idempotent, approved, revision, created_at,
  updated_at
FROM destination WHERE workspace_id IS NOT NULL;

GRANT SELECT ON destination_summary TO mailroom_api;
