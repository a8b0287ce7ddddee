-- A run can quote its document's text, so it is gone as soon as the document is deleted.
CREATE OR ALTER VIEW mailroom.automation_run_summary AS
SELECT r.id, r.workspace_id, r.automation_id, a.name AS automation_name, r.automation_revision,
  r.document_id, r.version_id, v.number AS version_number, r.fact, r.status, r.steps, r.job_id,
  r.correlation_id, r.created_at
FROM mailroom.automation_run r
JOIN mailroom.automation a ON a.id = r.automation_id
JOIN mailroom.document_version v ON v.id = r.version_id
JOIN mailroom.document d ON d.id = r.document_id
WHERE d.deleted_at IS NULL;
GO

GRANT SELECT ON mailroom.automation_run_summary TO mailroom_api;
