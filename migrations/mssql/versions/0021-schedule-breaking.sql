-- The job holds its own schedule. A wake-up row now lasts only from the moment that the dispatcher
-- announces a job until the job is claimed.

-- False for a job that goes over old ground, as a backfill does. Its subscribers' jobs inherit it.
EXEC sys.sp_rename N'mailroom.job.fires_rules', N'is_live', N'COLUMN';
ALTER TABLE mailroom.job ADD
  -- It waits behind other work, in any workspace. Its subscribers' jobs inherit it.
  low_priority bit NOT NULL DEFAULT 0,
  -- What its speed depends on, such as a destination. Each lane of a workspace has a turn.
  lane uniqueidentifier NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
  -- A worker is making room to run it alone, so others leave it until then.
  reserved_until datetime2(7) NULL,
  -- It runs even in a deleted workspace, and cannot be cancelled.
  must_finish bit NOT NULL DEFAULT 0,
  -- Its workspace may see it, but neither cancel nor retry it.
  operator_only bit NOT NULL DEFAULT 0,
  -- Its subject names it, so it does not age out.
  pinned bit NOT NULL DEFAULT 0;
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';
UPDATE j SET low_priority = 1 FROM mailroom.job j JOIN mailroom.outbox o ON o.id = j.event_id
WHERE o.yields = 1 AND j.status IN (N'queued', N'running');
UPDATE j SET lane = d.destination_id, operator_only = IIF(d.destination_workspace_id IS NULL, 1, 0)
FROM mailroom.job j JOIN mailroom.delivery d ON d.job_id = j.id;
UPDATE mailroom.job SET must_finish = 1 WHERE event_type = N'workspace.deleted';
UPDATE j SET pinned = 1 FROM mailroom.job j JOIN mailroom.document_version v ON v.job_id = j.id;

DELETE FROM mailroom.outbox WHERE purpose = N'wake_up' AND status IN (N'waiting', N'done');
UPDATE mailroom.outbox SET created_at = admitted_at WHERE admitted_at IS NOT NULL;
EXEC sys.sp_set_session_context N'mailroom.background', N'off';
GO

CREATE INDEX job_in_turn ON mailroom.job (kind, low_priority, workspace_id, lane, due_at)
  INCLUDE (status, reserved_until, event_id) WHERE status = N'queued';
DROP INDEX job_finished_without_version ON mailroom.job;
CREATE INDEX job_ageing ON mailroom.job (kind, finished_at) INCLUDE (workspace_id, status, pinned)
  WHERE finished_at IS NOT NULL AND pinned = 0;
CREATE INDEX upload_waiting ON mailroom.document_version (workspace_id)
  INCLUDE (security_status, origin) WHERE security_status = N'pending' AND origin = N'upload';
GO

-- A worker may look for open jobs in every workspace, and learns of none until it has claimed it.
-- The status is left to the routines: a predicate on it would need that column in every index.
CREATE FUNCTION mailroom.open_work (@workspace_id uniqueidentifier)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE (CAST(SESSION_CONTEXT(N'mailroom.background') AS nvarchar(8)) = N'work'
    AND IS_ROLEMEMBER(N'mailroom_worker', ORIGINAL_LOGIN()) = 1)
  OR EXISTS (SELECT 1 FROM mailroom.own_workspace(@workspace_id));
GO

ALTER SECURITY POLICY mailroom.tenancy
  ALTER FILTER PREDICATE mailroom.open_work(workspace_id) ON mailroom.job;
GO

DROP INDEX outbox_backlog ON mailroom.outbox;
ALTER TABLE mailroom.outbox DROP CONSTRAINT outbox_status_check, outbox_job;
ALTER TABLE mailroom.outbox DROP COLUMN admitted_at;
EXEC sys.sp_rename N'mailroom.outbox.yields', N'low_priority', N'COLUMN';
GO

ALTER TABLE mailroom.outbox ADD
  CONSTRAINT outbox_status_check CHECK (status IN ('pending', 'dispatched', 'done')),
  CONSTRAINT outbox_job FOREIGN KEY (workspace_id, job_id) REFERENCES mailroom.job (workspace_id, id)
    ON DELETE CASCADE;
CREATE INDEX outbox_of_job ON mailroom.outbox (job_id, workspace_id);

EXEC sys.sp_rename N'mailroom.dispatch_turn.last_yielding', N'last_low_priority', N'COLUMN';
ALTER TABLE mailroom.dispatch_turn ADD
  last_lane uniqueidentifier NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
  -- Until then a worker takes this kind's jobs by itself, and none is announced.
  awake_until datetime2(7) NOT NULL DEFAULT SYSUTCDATETIME();

-- A row for each kind that runs one job at a time.
CREATE TABLE mailroom.kind_mutex (
  kind nvarchar(40) NOT NULL CONSTRAINT kind_mutex_pkey PRIMARY KEY,
  holder_workspace_id uniqueidentifier NULL,
  holder_job_id uniqueidentifier NULL,
  CONSTRAINT kind_mutex_kind FOREIGN KEY (kind) REFERENCES mailroom.job_kind (kind)
);
INSERT INTO mailroom.kind_mutex (kind, holder_workspace_id, holder_job_id)
SELECT kind, holder_workspace_id, holder_job_id FROM mailroom.sole_lease;
DROP TABLE mailroom.sole_lease;
