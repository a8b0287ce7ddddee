-- The facts that were published about a version and still hold. All but `blocked` need an open gate.
CREATE OR ALTER VIEW mailroom.standing_fact AS
SELECT e.workspace_id, e.document_id, v.blob_id, g.number, e.action AS fact
FROM mailroom.event e
JOIN mailroom.gated_version g ON g.id = e.version_id
JOIN mailroom.document_version v ON v.id = g.id
WHERE e.action = 'document_version.blocked'
  OR (g.gate = 'open' AND (e.action LIKE 'document_version.%' OR e.action LIKE 'output.%'));
