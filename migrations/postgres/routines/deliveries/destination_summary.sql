-- A destination without its secret.
CREATE OR REPLACE VIEW destination_summary AS
SELECT id, workspace_id, name, type, url, check_url, idempotent, approved, revision, created_at,
  updated_at
FROM destination;

GRANT SELECT ON destination_summary TO mailroom_api;
