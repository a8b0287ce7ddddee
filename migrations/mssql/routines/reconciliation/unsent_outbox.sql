-- Rows that a dispatcher should be sending, and since when. The backlog and a pause are left out.
CREATE OR ALTER VIEW mailroom.unsent_outbox AS
SELECT o.kind, o.workspace_id, o.job_id, o.purpose, o.failures, o.claim_until,
  CASE
    WHEN o.purpose = N'needs_attention' THEN o.created_at
    -- Each failure moves due_at ahead.
    WHEN o.failures > 0 THEN COALESCE(o.dispatched_at, o.created_at)
    ELSE o.due_at
  END AS since
FROM mailroom.outbox o JOIN mailroom.job_kind k ON k.kind = o.kind
WHERE o.status = N'pending' AND (k.state = N'enabled' OR o.purpose = N'needs_attention')
UNION ALL
-- A backlog is late only while no worker takes it and no dispatcher serves it. One that lives beats
-- every 5 seconds.
SELECT j.kind, j.workspace_id, j.id, N'wake_up', 0, NULL, IIF(d.seen_at > j.due_at, d.seen_at, j.due_at)
FROM (SELECT MAX(seen_at) AS seen_at FROM mailroom.heartbeat WHERE app = N'dispatcher') d
JOIN mailroom.job_kind k ON k.state = N'enabled'
JOIN mailroom.dispatch_turn t ON t.kind = k.kind AND t.awake_until <= SYSUTCDATETIME()
JOIN mailroom.due_job j ON j.kind = k.kind
WHERE NOT EXISTS (SELECT 1 FROM mailroom.outbox o WHERE o.id = j.event_id)
  AND (d.seen_at IS NULL OR d.seen_at <= DATEADD(second, -10, SYSUTCDATETIME()));
