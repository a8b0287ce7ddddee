-- Each workspace's policy. Revision 0 is the one that it starts with.
CREATE OR ALTER VIEW mailroom.current_report_policy AS
SELECT w.id AS workspace_id, COALESCE(p.revision, 0) AS revision, COALESCE(p.version, 1) AS version,
  COALESCE(p.rules, N'{"hold":false,"deniedClassifications":["Restricted"]}') AS rules,
  COALESCE(p.compatibility_version, 0) AS compatibility_version, p.compatibility, p.changed_by,
  COALESCE(p.created_at, w.created_at) AS changed_at
FROM mailroom.workspace w
LEFT JOIN mailroom.report_policy p ON p.workspace_id = w.id
  AND p.revision = (SELECT MAX(q.revision) FROM mailroom.report_policy q WHERE q.workspace_id = w.id);
GO

GRANT SELECT ON mailroom.current_report_policy TO mailroom_api;
