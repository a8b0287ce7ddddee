-- The backlog is what a worker could start now: jobs that are due, and jobs whose worker has died.
-- A capped workspace adds only what its cap leaves room for, and has no age while any of it runs.
-- The same holds for a capped kind.
-- An automatic rescan is meant to wait, so it counts but has no age.
CREATE OR REPLACE FUNCTION measure_kinds()
RETURNS TABLE (
  kind varchar, state varchar, backlog bigint, backlog_seconds bigint, running bigint,
  needing_attention bigint, alerts bigint, unsent_seconds bigint
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT k.kind, k.state, greatest(0, least(b.total, k.max_running - b.leases)),
    CASE WHEN k.max_running IS NOT NULL AND b.leases > 0 THEN 0
      ELSE greatest(0, extract(epoch FROM now() - b.since))::bigint END,
    b.leases,
    (SELECT count(*) FROM job j
      WHERE j.kind = k.kind AND j.status = 'needs_attention' AND j.resolved_at IS NULL),
    (SELECT count(*) FROM outbox o WHERE o.kind = k.kind AND o.purpose = 'needs_attention'),
    (SELECT greatest(0, extract(epoch FROM now() - min(u.since)))::bigint
      FROM unsent_outbox u WHERE u.kind = k.kind)
  FROM job_kind k, LATERAL (
    SELECT coalesce(sum(least(w.total, greatest(0, coalesce(l.running_jobs - w.leases, w.total)))), 0)::bigint
        AS total,
      coalesce(sum(w.leases), 0)::bigint AS leases,
      min(w.since) FILTER (WHERE l.running_jobs IS NULL OR w.leases = 0) AS since
    FROM (
      SELECT due.workspace_id, count(*) FILTER (WHERE due.since <= now()) AS total,
        count(*) FILTER (WHERE due.since > now()) AS leases,
        min(due.since) FILTER (WHERE due.since <= now()) AS since
      FROM (
        SELECT j.workspace_id, CASE j.event_type WHEN 'signatures.changed' THEN now() ELSE j.due_at END AS since
        FROM due_job j WHERE j.kind = k.kind
        UNION ALL
        SELECT j.workspace_id, j.lease_until FROM job j
        WHERE j.kind = k.kind AND j.status = 'running') due
      GROUP BY due.workspace_id) w
    LEFT JOIN workspace_limit l ON l.workspace_id = w.workspace_id) b
  WHERE k.removed_at IS NULL ORDER BY k.kind;
END $$;

GRANT EXECUTE ON FUNCTION measure_kinds TO mailroom_reconciler;
