-- A workspace's own limits, and what it uses of them. Its backlog is the uploads that wait for a scan.
CREATE OR REPLACE VIEW workspace_usage AS
SELECT w.id AS workspace_id, l.running_jobs, l.uploads_per_minute, l.stored_bytes, l.backlog,
  (SELECT coalesce(sum(t.bytes), 0)::bigint FROM stored_total t WHERE t.workspace_id = w.id)
    AS used_bytes,
  (SELECT count(*) FROM outbox o
    WHERE o.kind = 'scan' AND NOT o.yields AND o.workspace_id = w.id AND o.status = 'waiting')
  + (SELECT count(*) FROM outbox o
    WHERE o.kind = 'scan' AND NOT o.yields AND o.workspace_id = w.id AND o.purpose = 'wake_up'
      AND o.status IN ('pending', 'dispatched')) AS used_backlog
FROM workspace w LEFT JOIN workspace_limit l ON l.workspace_id = w.id
WHERE w.deleted_at IS NULL;
