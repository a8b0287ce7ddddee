CREATE ROLE mailroom_reconciler;     -- count what disagrees, across workspaces, and change nothing
CREATE ROLE mailroom_repairer;       -- have a lost wake-up sent again
CREATE ROLE mailroom_pruner;         -- remove finished jobs that have aged out
CREATE ROLE mailroom_orphan_deleter; -- confirm that a blob may be deleted
GO

-- Blobs that a restored database does not know. They are never deleted as orphans. This is no
-- tenant's table, since the restore may have lost the workspace too.
CREATE TABLE mailroom.shielded_blob (
  -- In full, as storage names it: mailroom-uploads.
  container nvarchar(63) NOT NULL,
  name nvarchar(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
  shielded_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT shielded_blob_pkey PRIMARY KEY (container, name)
);

-- When a wake-up last left the backlog. The time before that was a wait for its turn, and no delay.
ALTER TABLE mailroom.outbox ADD admitted_at datetime2(3) NULL;

-- With these, no check reads the jobs and versions that have ended well.
CREATE INDEX job_queued ON mailroom.job (kind, due_at)
  INCLUDE (workspace_id, status, event_id, version_id, attempts, max_attempts)
  WHERE status = N'queued';
CREATE INDEX job_unresolved ON mailroom.job (kind, finished_at)
  INCLUDE (workspace_id, status, resolved_at, version_id)
  WHERE status = N'needs_attention' AND resolved_at IS NULL;
CREATE INDEX job_finished ON mailroom.job (kind, finished_at) INCLUDE (workspace_id)
  WHERE finished_at IS NOT NULL;
CREATE INDEX job_finished_without_version ON mailroom.job (kind, finished_at)
  INCLUDE (workspace_id, version_id) WHERE finished_at IS NOT NULL AND version_id IS NULL;
CREATE INDEX outbox_alert ON mailroom.outbox (kind) INCLUDE (workspace_id, purpose)
  WHERE purpose = N'needs_attention';
CREATE INDEX version_without_result ON mailroom.document_version (job_id)
  INCLUDE (workspace_id, security_status)
  WHERE security_status IN (N'pending', N'scanning', N'failed', N'timed_out');
CREATE INDEX version_by_development_engine ON mailroom.document_version (scanned_at)
  INCLUDE (workspace_id, engine_name) WHERE engine_name = N'development';
CREATE INDEX blob_by_name ON mailroom.blob (workspace_id, id);
