-- Jobs that are not yet due stay out of the way of those that are. Whatever moves due_at ahead sets
-- the job aside by doing so. Once it has fallen due, the next claim or dispatch lines it up again.
DROP INDEX job_in_turn ON mailroom.job;
DROP INDEX job_queued ON mailroom.job;

ALTER TABLE mailroom.job ADD
  lined_up_at datetime2(7) NOT NULL CONSTRAINT job_lined_up_at DEFAULT SYSUTCDATETIME();
GO

ALTER TABLE mailroom.job ADD
  set_aside AS CAST(IIF(due_at > lined_up_at, 1, 0) AS bit) PERSISTED NOT NULL;
GO

CREATE INDEX job_in_turn ON mailroom.job (kind, set_aside, low_priority, workspace_id, lane, due_at)
  INCLUDE (status, reserved_until, event_id) WHERE status = N'queued';
-- A filter cannot name a computed column, so this one holds the other queued jobs too.
CREATE INDEX job_set_aside ON mailroom.job (kind, set_aside, due_at)
  INCLUDE (workspace_id, status, event_id, version_id, attempts, max_attempts)
  WHERE status = N'queued';
