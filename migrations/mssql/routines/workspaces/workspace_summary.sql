-- The one place that says whether a workspace is active. Keys, tokens and links work only then.
CREATE OR ALTER VIEW mailroom.workspace_summary AS
SELECT id, name, external_id,
  CASE WHEN deleted_at IS NOT NULL THEN N'deleted' WHEN suspended = 1 THEN N'suspended'
    ELSE N'active' END AS state,
  created_at, deleted_at, CAST(NULL AS datetime2(3)) AS purged_at
FROM mailroom.workspace
UNION ALL
SELECT id, N'', NULL, N'deleted', created_at, deleted_at, purged_at
FROM mailroom.workspace_tombstone;
