-- A workspace's own limits, and what it uses of them. Its backlog is the uploads that wait for a scan.
CREATE OR ALTER VIEW mailroom.workspace_usage AS
SELECT w.id AS workspace_id, l.running_jobs, l.uploads_per_minute, l.stored_bytes, l.backlog,
  (SELECT COALESCE(SUM(t.bytes), 0) FROM mailroom.stored_total t WHERE t.workspace_id = w.id)
    AS used_bytes,
  (SELECT COUNT_BIG(*) FROM mailroom.outbox o
    WHERE o.kind = N'scan' AND o.yields = 0 AND o.workspace_id = w.id AND o.status = N'waiting')
  + (SELECT COUNT_BIG(*) FROM mailroom.outbox o
    WHERE o.kind = N'scan' AND o.yields = 0 AND o.workspace_id = w.id AND o.purpose = N'wake_up'
      AND o.status IN (N'pending', N'dispatched')) AS used_backlog
FROM mailroom.workspace w LEFT JOIN mailroom.workspace_limit l ON l.workspace_id = w.id
WHERE w.deleted_at IS NULL;
