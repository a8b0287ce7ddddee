-- The job holds its own schedule. A wake-up row now lasts only from the moment that the dispatcher
-- announces a job until the job is claimed.

-- False for a job that goes over old ground, as a backfill does. Its subscribers' jobs inherit it.
ALTER TABLE job RENAME COLUMN fires_rules TO is_live;
ALTER TABLE job
  -- It waits behind other work, in any workspace. Its subscribers' jobs inherit it.
  ADD COLUMN low_priority boolean NOT NULL DEFAULT false,
  -- What its speed depends on, such as a destination. Each lane of a workspace has a turn.
  ADD COLUMN lane uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
  -- A worker is making room to run it alone, so others leave it until then.
  ADD COLUMN reserved_until timestamptz,
  -- It runs even in a deleted workspace, and cannot be cancelled.
  ADD COLUMN must_finish boolean NOT NULL DEFAULT false,
  -- Its workspace may see it, but neither cancel nor retry it.
  ADD COLUMN operator_only boolean NOT NULL DEFAULT false,
  -- Its subject names it, so it does not age out.
  ADD COLUMN pinned boolean NOT NULL DEFAULT false;

SELECT set_config('mailroom.background', 'on', true);
UPDATE job j SET low_priority = true FROM outbox o
WHERE o.id = j.event_id AND o.yields AND j.status IN ('queued', 'running');
UPDATE job j SET lane = d.destination_id, operator_only = d.destination_workspace_id IS NULL
FROM delivery d WHERE d.job_id = j.id;
UPDATE job SET must_finish = true WHERE event_type = 'workspace.deleted';
UPDATE job j SET pinned = true FROM document_version v WHERE v.job_id = j.id;

DELETE FROM outbox WHERE purpose = 'wake_up' AND status IN ('waiting', 'done');
UPDATE outbox SET created_at = admitted_at WHERE admitted_at IS NOT NULL;
SELECT set_config('mailroom.background', 'off', true);

CREATE INDEX job_in_turn ON job (kind, low_priority, workspace_id, lane, due_at)
  WHERE status = 'queued';
DROP INDEX job_finished_without_version;
CREATE INDEX job_ageing ON job (kind, finished_at) WHERE finished_at IS NOT NULL AND NOT pinned;
CREATE INDEX upload_waiting ON document_version (workspace_id)
  WHERE security_status = 'pending' AND origin = 'upload';

-- A worker may look for open jobs in every workspace, and learns of none until it has claimed it.
CREATE POLICY open_work ON job FOR SELECT USING (
  status IN ('queued', 'running') AND (
    SELECT current_setting('mailroom.background', true) = 'work'
      AND pg_has_role(session_user, 'mailroom_worker', 'USAGE')));

DROP INDEX outbox_backlog;
ALTER TABLE outbox RENAME COLUMN yields TO low_priority;
ALTER TABLE outbox
  DROP COLUMN admitted_at,
  DROP CONSTRAINT outbox_status_check,
  ADD CONSTRAINT outbox_status_check CHECK (status IN ('pending', 'dispatched', 'done')),
  DROP CONSTRAINT outbox_workspace_id_job_id_fkey,
  ADD FOREIGN KEY (workspace_id, job_id) REFERENCES job (workspace_id, id) ON DELETE CASCADE;

ALTER TABLE dispatch_turn RENAME COLUMN last_yielding TO last_low_priority;
ALTER TABLE dispatch_turn
  ADD COLUMN last_lane uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
  -- Until then a worker takes this kind's jobs by itself, and none is announced.
  ADD COLUMN awake_until timestamptz NOT NULL DEFAULT now();

-- A row for each kind that runs one job at a time.
CREATE TABLE kind_mutex (
  kind varchar(40) PRIMARY KEY REFERENCES job_kind,
  holder_workspace_id uuid,
  holder_job_id uuid
);
INSERT INTO kind_mutex SELECT kind, holder_workspace_id, holder_job_id FROM sole_lease;
DROP TABLE sole_lease;
