-- Cancelled jobs whose workers may still be writing a blob. Each stops before its lease would have
-- ended, and a purge must come after that. No lease is longer than an hour.
CREATE OR REPLACE VIEW late_writer AS
SELECT j.workspace_id, j.document_id, j.due_at AS writes_until FROM job j
WHERE j.status = 'cancelled' AND j.finished_at > now() - interval '1 hour'
  AND j.due_at > clock_timestamp()
  AND (EXISTS (SELECT FROM report_execution e WHERE e.report_id = j.id)
    OR EXISTS (SELECT FROM output_blob b
      WHERE b.workspace_id = j.workspace_id AND b.document_id = j.document_id
        AND b.container = 'mailroom-' || j.kind AND b.etag IS NULL));
