-- p_decision is a list of one. An id that is known changes nothing, so a call may be repeated.
CREATE OR REPLACE FUNCTION insert_report_decision(
  p_workspace_id uuid, p_job_id uuid, p_stage text, p_decision json
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO report_decision (workspace_id, job_id, stage, id, outcome, reason_code, actor,
    resource_id, resource_revision, destination_id, destination_revision, intent_digest,
    intent_version, policy_revision, policy_version, policy_fingerprint, compatibility_version,
    correlation_id)
  SELECT p_workspace_id, p_job_id, p_stage, d.*
  FROM json_to_recordset(p_decision) AS d (id uuid, outcome text, "reasonCode" text, actor text,
    "resourceId" uuid, "resourceRevision" integer, "destinationId" uuid,
    "destinationRevision" integer, "intentDigest" text, "intentVersion" text,
    "policyRevision" integer, "policyVersion" integer, "policyFingerprint" text,
    "compatibilityVersion" integer, "correlationId" uuid)
  ON CONFLICT DO NOTHING;
END $$;
