CREATE OR REPLACE VIEW report_decision_summary AS
SELECT id, workspace_id, job_id, stage, outcome, reason_code, actor, resource_id, resource_revision,
  destination_id, destination_revision, intent_digest, intent_version, policy_version,
  policy_fingerprint, compatibility_version, correlation_id, created_at
FROM report_decision;

GRANT SELECT ON report_decision_summary TO mailroom_api;
