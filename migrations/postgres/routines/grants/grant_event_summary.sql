CREATE OR REPLACE VIEW grant_event_summary AS
SELECT id, workspace_id, grant_id, number, event, reason, actor, state_version, occurred_at
FROM grant_event;

GRANT SELECT ON grant_event_summary TO mailroom_api;
