-- Queued jobs whose time has come, lined up or not. Each branch has an index that holds no job before
-- its time, or holds those last.
CREATE OR ALTER VIEW mailroom.due_job AS
SELECT id, workspace_id, kind, event_id, event_type, due_at FROM mailroom.job
WHERE status = N'queued' AND set_aside = 0
UNION ALL
SELECT id, workspace_id, kind, event_id, event_type, due_at FROM mailroom.job
WHERE status = N'queued' AND set_aside = 1 AND due_at <= SYSUTCDATETIME();
