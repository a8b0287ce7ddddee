-- The job that is to purge a deleted workspace's next batch.
CREATE OR ALTER VIEW mailroom.open_workspace_purge AS
SELECT workspace_id, id FROM mailroom.job
WHERE kind = 'purge' AND event_type = 'workspace.deleted' AND status IN ('queued', 'running');
