-- Jobs that nothing needs any more. A feature that still needs an ended job says so here.
CREATE OR REPLACE VIEW prunable_job AS
SELECT j.id, j.kind, j.finished_at, coalesce(j.resolved_at, j.finished_at) AS settled_at
FROM job j
WHERE j.finished_at IS NOT NULL AND NOT j.pinned
  AND (j.status = 'succeeded' OR j.resolved_at IS NOT NULL
    OR (j.status = 'cancelled' AND j.effect_started_at IS NULL))
  -- An effect with no outcome is all that keeps a backfill from running its version again.
  AND (j.status = 'succeeded' OR j.effect_started_at IS NULL OR j.version_id IS NULL
    OR NOT EXISTS (SELECT FROM job_kind k WHERE k.kind = j.kind AND k.output IS NOT NULL))
  -- A delivery goes with its job, and one that is unknown still awaits a decision.
  AND NOT EXISTS (SELECT FROM delivery d WHERE d.job_id = j.id AND d.status = 'unknown')
  -- A check that never settled its report must stay, to be retried.
  AND NOT EXISTS (
    SELECT FROM report_execution e JOIN capability_grant g ON g.job_id = e.report_id
    WHERE e.check_job_id = j.id AND g.status = 'Reconciling')
  AND NOT EXISTS (SELECT FROM job successor WHERE successor.retry_of = j.id)
  AND NOT EXISTS (SELECT FROM outbox o WHERE o.job_id = j.id AND o.status <> 'done');
