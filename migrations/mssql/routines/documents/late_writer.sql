-- Cancelled jobs whose workers may still be writing a blob. Each stops before its lease would have
-- ended, and a purge must come after that. No lease is longer than an hour.
CREATE OR ALTER VIEW mailroom.late_writer AS
SELECT j.workspace_id, j.document_id, j.due_at AS writes_until FROM mailroom.job j
WHERE j.status = 'cancelled' AND j.finished_at > DATEADD(hour, -1, SYSUTCDATETIME())
  AND j.due_at > SYSUTCDATETIME()
  AND (EXISTS (SELECT 1 FROM mailroom.report_execution e WHERE e.report_id = j.id)
    OR EXISTS (SELECT 1 FROM mailroom.output_blob b
      WHERE b.workspace_id = j.workspace_id AND b.document_id = j.document_id
        AND b.container = CONCAT(N'mailroom-', j.kind) AND b.etag IS NULL));
