-- For each version, the rules that its facts may still run.
CREATE OR REPLACE VIEW due_automation AS
SELECT g.id AS version_id, a.id, a.fact, a.revision, a.conditions, a.steps, a.reads_text,
  a.created_at
FROM gated_version g
JOIN automation a ON a.workspace_id = g.workspace_id AND a.enabled
WHERE NOT EXISTS (
    SELECT FROM automation_run r
    WHERE r.document_id = g.document_id AND r.version_id = g.id AND r.fact = a.fact
      AND r.automation_id = a.id)
  AND (a.fact = 'document_version.blocked'
    -- The gate can close after the fact was published.
    OR (g.gate = 'open' AND (a.include_rescans OR NOT EXISTS (
      SELECT FROM document_version earlier
      WHERE earlier.document_id = g.document_id AND earlier.number < g.number
        AND earlier.blob_id = g.blob_id AND earlier.security_status = 'clean'))));
