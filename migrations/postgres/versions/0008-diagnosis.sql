-- What the process works with, such as a scan-worker's scanner.
ALTER TABLE heartbeat ADD COLUMN engine varchar(64);

CREATE INDEX job_by_correlation ON job (correlation_id);

-- A workspace's overview reads what is open and what is recent, never its whole history.
CREATE INDEX job_open_in_workspace ON job (workspace_id, kind, created_at)
  WHERE status IN ('queued', 'running');
CREATE INDEX job_alert_in_workspace ON job (workspace_id, created_at, id)
  WHERE status = 'needs_attention' AND resolved_at IS NULL;
CREATE INDEX job_finished_in_workspace ON job (workspace_id, finished_at)
  WHERE finished_at IS NOT NULL;
CREATE INDEX verdict_in_workspace ON document_version (workspace_id, scanned_at)
  WHERE scanned_at IS NOT NULL;
