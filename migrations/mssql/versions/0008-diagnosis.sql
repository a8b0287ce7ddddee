-- What the process works with, such as a scan-worker's scanner.
ALTER TABLE mailroom.heartbeat ADD engine nvarchar(64) NULL;

CREATE INDEX job_by_correlation ON mailroom.job (correlation_id) INCLUDE (workspace_id);

-- A workspace's overview reads what is open and what is recent, never its whole history.
CREATE INDEX job_open_in_workspace ON mailroom.job (workspace_id, kind, created_at)
  INCLUDE (status) WHERE status IN (N'queued', N'running');
CREATE INDEX job_alert_in_workspace ON mailroom.job (workspace_id, created_at, id)
  INCLUDE (kind, status, resolved_at) WHERE status = N'needs_attention' AND resolved_at IS NULL;
CREATE INDEX job_finished_in_workspace ON mailroom.job (workspace_id, finished_at)
  WHERE finished_at IS NOT NULL;
CREATE INDEX verdict_in_workspace ON mailroom.document_version (workspace_id, scanned_at)
  INCLUDE (created_at, security_status) WHERE scanned_at IS NOT NULL;
