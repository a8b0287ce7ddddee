-- Jobs that are not yet due stay out of the way of those that are. Whatever moves due_at ahead sets
-- the job aside by doing so. Once it has fallen due, the next claim or dispatch lines it up again.
DROP INDEX job_in_turn, job_queued;

ALTER TABLE job
  ADD COLUMN lined_up_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  ADD COLUMN set_aside boolean NOT NULL GENERATED ALWAYS AS (due_at > lined_up_at) STORED;

CREATE INDEX job_in_turn ON job (kind, set_aside, low_priority, workspace_id, lane, due_at)
  WHERE status = 'queued';
CREATE INDEX job_set_aside ON job (kind, due_at) WHERE status = 'queued' AND set_aside;
