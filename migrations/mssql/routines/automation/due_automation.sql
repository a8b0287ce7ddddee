-- For each version, the rules that its facts may still run.
CREATE OR ALTER VIEW mailroom.due_automation AS
SELECT g.id AS version_id, a.id, a.fact, a.revision, a.conditions, a.steps, a.reads_text,
  a.created_at, r.steps AS earlier_steps
FROM mailroom.gated_version g
JOIN mailroom.automation a ON a.workspace_id = g.workspace_id AND a.enabled = 1
LEFT JOIN mailroom.automation_run r ON r.document_id = g.document_id AND r.version_id = g.id
  AND r.fact = a.fact AND r.automation_id = a.id
WHERE (r.id IS NULL OR r.unfinished = 1)
  AND (a.fact = 'document_version.blocked'
    -- The gate can close after the fact was published.
    OR (g.gate = 'open' AND (a.include_rescans = 1 OR NOT EXISTS (
      SELECT 1 FROM mailroom.document_version earlier
      WHERE earlier.document_id = g.document_id AND earlier.number < g.number
        AND earlier.blob_id = g.blob_id AND earlier.security_status = 'clean'))));
