-- Rows that a dispatcher should be sending, and since when. The backlog and a pause are left out.
CREATE OR REPLACE VIEW unsent_outbox AS
SELECT o.kind, o.workspace_id, o.job_id, o.purpose, o.failures, o.claim_until,
  CASE
    WHEN o.purpose = 'needs_attention' THEN o.created_at
    -- Each failure moves due_at ahead.
    WHEN o.failures > 0 THEN greatest(o.created_at, o.dispatched_at)
    ELSE o.due_at
  END AS since
FROM outbox o JOIN job_kind k ON k.kind = o.kind
WHERE o.status = 'pending' AND (k.state = 'enabled' OR o.purpose = 'needs_attention')
UNION ALL
-- A backlog is late only while no worker takes it and no dispatcher serves it. One that lives beats
-- every 5 seconds.
SELECT j.kind, j.workspace_id, j.id, 'wake_up', 0, NULL, greatest(j.due_at, d.seen_at)
FROM (SELECT max(seen_at) AS seen_at FROM heartbeat WHERE app = 'dispatcher') d
JOIN job_kind k ON k.state = 'enabled'
JOIN dispatch_turn t ON t.kind = k.kind AND t.awake_until <= now()
JOIN due_job j ON j.kind = k.kind
WHERE NOT EXISTS (SELECT FROM outbox o WHERE o.id = j.event_id) AND NOT EXISTS (
  SELECT FROM heartbeat WHERE app = 'dispatcher' AND seen_at > now() - interval '10 seconds');
