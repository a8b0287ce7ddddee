-- Queued jobs whose time has come, lined up or not. Each branch has an index that holds no job before
-- its time, or holds those last.
CREATE OR REPLACE VIEW due_job AS
SELECT id, workspace_id, kind, event_id, event_type, due_at FROM job
WHERE status = 'queued' AND NOT set_aside
UNION ALL
SELECT id, workspace_id, kind, event_id, event_type, due_at FROM job
WHERE status = 'queued' AND set_aside AND due_at <= now();
