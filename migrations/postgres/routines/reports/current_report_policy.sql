-- Each workspace's policy. Revision 0 is the one that it starts with.
CREATE OR REPLACE VIEW current_report_policy AS
SELECT w.id AS workspace_id, coalesce(p.revision, 0) AS revision, coalesce(p.version, 1) AS version,
  coalesce(p.rules, '{"hold":false,"deniedClassifications":["Restricted"]}') AS rules,
  coalesce(p.compatibility_version, 0) AS compatibility_version, p.compatibility, p.changed_by,
  coalesce(p.created_at, w.created_at) AS changed_at
FROM workspace w
LEFT JOIN report_policy p ON p.workspace_id = w.id
  AND p.revision = (SELECT max(q.revision) FROM report_policy q WHERE q.workspace_id = w.id);

GRANT SELECT ON current_report_policy TO mailroom_api;
