-- Jobs that nothing needs any more. A feature that still needs an ended job says so here.
CREATE OR ALTER VIEW mailroom.prunable_job AS
SELECT j.id, j.kind, j.finished_at, COALESCE(j.resolved_at, j.finished_at) AS settled_at
FROM mailroom.job j
WHERE j.finished_at IS NOT NULL AND j.pinned = 0
  AND (j.status = N'succeeded' OR j.resolved_at IS NOT NULL
    OR (j.status = N'cancelled' AND j.effect_started_at IS NULL))
  -- An effect with no outcome is all that keeps a backfill from running its version again.
  AND (j.status = N'succeeded' OR j.effect_started_at IS NULL OR j.version_id IS NULL
    OR NOT EXISTS (SELECT 1 FROM mailroom.job_kind k WHERE k.kind = j.kind AND k.output IS NOT NULL))
  -- A delivery goes with its job, and one that is unknown still awaits a decision.
  AND NOT EXISTS (SELECT 1 FROM mailroom.delivery d WHERE d.job_id = j.id AND d.status = N'unknown')
  -- A check that never settled its report must stay, to be retried.
  AND NOT EXISTS (
    SELECT 1 FROM mailroom.report_execution e JOIN mailroom.capability_grant g ON g.job_id = e.report_id
    WHERE e.check_job_id = j.id AND g.status = N'Reconciling')
  AND NOT EXISTS (SELECT 1 FROM mailroom.job successor WHERE successor.retry_of = j.id)
  AND NOT EXISTS (SELECT 1 FROM mailroom.outbox o WHERE o.job_id = j.id AND o.status <> N'done');
