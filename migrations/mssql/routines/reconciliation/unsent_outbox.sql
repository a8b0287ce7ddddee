-- Rows that a dispatcher should be sending, and since when. The backlog and a pause are left out.
CREATE OR ALTER VIEW mailroom.unsent_outbox AS
SELECT o.kind, o.workspace_id, o.job_id, o.purpose, o.failures, o.claim_until,
  CASE
    WHEN o.purpose = N'needs_attention' THEN o.created_at
    -- Each failure moves due_at ahead.
    WHEN o.failures > 0 THEN
      (SELECT MAX(t.moment) FROM (VALUES (o.created_at), (o.admitted_at), (o.dispatched_at)) t (moment))
    ELSE IIF(o.admitted_at > o.due_at, o.admitted_at, o.due_at)
  END AS since
FROM mailroom.outbox o JOIN mailroom.job_kind k ON k.kind = o.kind
WHERE o.status = N'pending' AND (k.state = N'enabled' OR o.purpose = N'needs_attention')
UNION ALL
-- A backlog is late only while no dispatcher serves it. One that lives beats every 5 seconds.
SELECT o.kind, o.workspace_id, o.job_id, o.purpose, o.failures, o.claim_until,
  IIF(d.seen_at > o.due_at, d.seen_at, o.due_at)
FROM (SELECT MAX(seen_at) AS seen_at FROM mailroom.heartbeat WHERE app = N'dispatcher') d
JOIN mailroom.job_kind k ON k.state = N'enabled'
JOIN mailroom.outbox o ON o.kind = k.kind AND o.status = N'waiting' AND o.due_at <= SYSUTCDATETIME()
WHERE d.seen_at IS NULL OR d.seen_at <= DATEADD(second, -10, SYSUTCDATETIME());
