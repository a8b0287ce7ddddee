-- The job that is to purge a deleted workspace's next batch.
CREATE OR REPLACE VIEW open_workspace_purge AS
SELECT workspace_id, id FROM job
WHERE kind = 'purge' AND event_type = 'workspace.deleted' AND status IN ('queued', 'running');
