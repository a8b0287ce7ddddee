DO $$
DECLARE
  v_role text;
BEGIN
  FOREACH v_role IN ARRAY ARRAY[
    'mailroom_reconciler',    -- count what disagrees, across workspaces, and change nothing
    'mailroom_repairer',      -- have a lost wake-up sent again
    'mailroom_pruner',        -- remove finished jobs that have aged out
    'mailroom_orphan_deleter' -- confirm that a blob may be deleted
  ] LOOP
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = v_role) THEN
      EXECUTE format('CREATE ROLE %I NOLOGIN', v_role);
    END IF;
  END LOOP;
END $$;

-- Blobs that a restored database does not know. They are never deleted as orphans. This is no
-- tenant's table, since the restore may have lost the workspace too.
CREATE TABLE shielded_blob (
  -- In full, as storage names it: mailroom-uploads.
  container varchar(63) NOT NULL,
  name varchar(255) COLLATE "C" NOT NULL,
  shielded_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (container, name)
);

-- When a wake-up last left the backlog. The time before that was a wait for its turn, and no delay.
ALTER TABLE outbox ADD COLUMN admitted_at timestamptz(3);

-- With these, no check reads the jobs and versions that have ended well.
CREATE INDEX job_queued ON job (kind, due_at) WHERE status = 'queued';
CREATE INDEX job_unresolved ON job (kind, finished_at)
  WHERE status = 'needs_attention' AND resolved_at IS NULL;
CREATE INDEX job_finished ON job (kind, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX job_finished_without_version ON job (kind, finished_at)
  WHERE finished_at IS NOT NULL AND version_id IS NULL;
CREATE INDEX outbox_alert ON outbox (kind) WHERE purpose = 'needs_attention';
CREATE INDEX version_without_result ON document_version (job_id)
  WHERE security_status IN ('pending', 'scanning', 'failed', 'timed_out');
CREATE INDEX version_by_development_engine ON document_version (scanned_at)
  WHERE engine_name = 'development';
-- The order in which storage lists them.
CREATE INDEX blob_by_name ON blob (workspace_id, id);
