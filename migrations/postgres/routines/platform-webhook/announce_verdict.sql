-- The platform's delivery of a verdict, in the verdict's transaction. A test holds its body against
-- the one that a rule delivers.
CREATE OR REPLACE FUNCTION announce_verdict(p_job job, p_fact text, p_fact_id bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  c_iso_8601 constant text := 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"';
  v_webhook_id uuid := (SELECT id FROM destination WHERE workspace_id IS NULL AND approved);
  v_body text;
BEGIN
  IF v_webhook_id IS NULL THEN RETURN; END IF;
  IF NOT EXISTS (SELECT FROM job_kind WHERE kind = 'delivery' AND state <> 'disabled') THEN
    RETURN;
  END IF;

  SELECT row_to_json(body) INTO v_body
  FROM announced_version g JOIN document_summary d ON d.id = g.document_id
  LEFT JOIN LATERAL (
    SELECT g.engine_name AS name, g.engine_version AS version,
      g.signature_version AS "signatureVersion") engine ON g.engine_name IS NOT NULL,
  LATERAL (
    SELECT g.id, g.number, g.origin, g.size, g.sha256, g.content_type AS "contentType",
      g.job_id AS "jobId",
      g.security_status AS "securityStatus", g.reason, g.signature,
      to_char(g.scanned_at AT TIME ZONE 'UTC', c_iso_8601) AS "scannedAt", engine) shown,
  LATERAL (
    SELECT d.workspace_id AS "workspaceId", d.id AS "documentId", d.external_id AS "externalId",
      d.parent_id AS "parentId", d.name, d.tags::json, d.fields::json, shown AS version) data,
  LATERAL (
    SELECT p_fact AS type, to_char(now() AT TIME ZONE 'UTC', c_iso_8601) AS timestamp, data) body
  WHERE g.id = p_job.version_id AND g.document_id = p_job.document_id;

  PERFORM enqueue_delivery(p_job.workspace_id, gen_random_uuid(), v_webhook_id, p_job.document_id,
    p_job.version_id, p_fact, v_body, p_job.correlation_id, p_fact_id);
END $$;
