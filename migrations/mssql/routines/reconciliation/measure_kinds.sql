-- The backlog is what a worker could start now: jobs that are due, and jobs whose worker has died.
-- A capped workspace adds only what its cap leaves room for, and has no age while any of it runs.
-- The same holds for a capped kind.
-- An automatic rescan is meant to wait, so it counts but has no age.
CREATE OR ALTER PROCEDURE mailroom.measure_kinds
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME();
  EXEC mailroom.enter_all_workspaces;

  SELECT k.kind, k.state,
    CASE WHEN k.max_running <= b.leases THEN 0
      WHEN k.max_running - b.leases < b.total THEN k.max_running - b.leases ELSE b.total END AS backlog,
    IIF(b.since < @now AND (k.max_running IS NULL OR b.leases = 0),
      DATEDIFF_BIG(second, b.since, @now), 0) AS backlog_seconds,
    b.leases AS running,
    (SELECT COUNT_BIG(*) FROM mailroom.job j
      WHERE j.kind = k.kind AND j.status = N'needs_attention' AND j.resolved_at IS NULL)
      AS needing_attention,
    (SELECT COUNT_BIG(*) FROM mailroom.outbox o
      WHERE o.kind = k.kind AND o.purpose = N'needs_attention') AS alerts,
    IIF(unsent.since < @now, DATEDIFF_BIG(second, unsent.since, @now), 0) AS unsent_seconds
  FROM mailroom.job_kind k
  CROSS APPLY (
    SELECT COALESCE(SUM(CASE WHEN l.running_jobs <= w.leases THEN 0
        WHEN l.running_jobs - w.leases < w.total THEN l.running_jobs - w.leases ELSE w.total END), 0)
        AS total,
      CAST(COALESCE(SUM(w.leases), 0) AS bigint) AS leases,
      MIN(IIF(l.running_jobs IS NULL OR w.leases = 0, w.since, NULL)) AS since
    FROM (
      SELECT due.workspace_id, COUNT_BIG(*) - SUM(due.leased) AS total, SUM(due.leased) AS leases,
        MIN(IIF(due.leased = 0, due.since, NULL)) AS since
      FROM (
        SELECT j.workspace_id, IIF(j.event_type = N'signatures.changed', @now, j.due_at) AS since, 0 AS leased
        FROM mailroom.due_job j WHERE j.kind = k.kind
        UNION ALL
        SELECT j.workspace_id, j.lease_until, IIF(j.lease_until > @now, 1, 0) FROM mailroom.job j
        WHERE j.kind = k.kind AND j.status = N'running') due
      GROUP BY due.workspace_id) w
    LEFT JOIN mailroom.workspace_limit l ON l.workspace_id = w.workspace_id) b
  CROSS APPLY (SELECT MIN(u.since) AS since FROM mailroom.unsent_outbox u WHERE u.kind = k.kind) unsent
  WHERE k.removed_at IS NULL ORDER BY k.kind;
END;
GO

GRANT EXECUTE ON mailroom.measure_kinds TO mailroom_reconciler;
