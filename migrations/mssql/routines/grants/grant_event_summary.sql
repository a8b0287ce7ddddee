CREATE OR ALTER VIEW mailroom.grant_event_summary AS
SELECT id, workspace_id, grant_id, number, event, reason, actor, state_version, occurred_at
FROM mailroom.grant_event;
GO

GRANT SELECT ON mailroom.grant_event_summary TO mailroom_api;
