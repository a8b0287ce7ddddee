CREATE OR ALTER VIEW mailroom.report_decision_summary AS
SELECT id, workspace_id, job_id, stage, outcome, reason_code, actor, resource_id, resource_revision,
  destination_id, destination_revision, intent_digest, intent_version, policy_version,
  policy_fingerprint, compatibility_version, correlation_id, created_at
FROM mailroom.report_decision;
GO

GRANT SELECT ON mailroom.report_decision_summary TO mailroom_api;
