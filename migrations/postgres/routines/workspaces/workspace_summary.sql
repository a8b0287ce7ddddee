-- The one place that says whether a workspace is active. Keys, tokens and links work only then.
CREATE OR REPLACE VIEW workspace_summary AS
SELECT id, name, external_id,
  CASE WHEN deleted_at IS NOT NULL THEN 'deleted' WHEN suspended THEN 'suspended' ELSE 'active' END
    AS state,
  created_at, deleted_at, NULL::timestamptz AS purged_at
FROM workspace
UNION ALL
SELECT id, '', NULL, 'deleted', created_at, deleted_at, purged_at FROM workspace_tombstone;
