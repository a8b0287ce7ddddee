-- All that a plan is made from, as one JSON text, with the rules that are due on p_fact. The same
-- state always gives the same text, so its digest is a fence. Null for a deleted document.
-- p_fact_id is the event of an output's fact, and otherwise 0. A trial's subject has no rules.
CREATE OR REPLACE FUNCTION describe_subject(
  p_version_id uuid, p_fact text, p_fact_id bigint, p_is_trial boolean, p_with_text boolean
) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_rules due_automation[] := ARRAY(
    SELECT a FROM due_automation a
    WHERE a.version_id = p_version_id AND a.fact = p_fact AND NOT p_is_trial AND NOT EXISTS (
      SELECT FROM automation_run r
      WHERE r.document_id = (SELECT document_id FROM document_version WHERE id = p_version_id)
        AND r.version_id = p_version_id AND r.fact = p_fact AND r.automation_id = a.id
        AND r.fact_id = p_fact_id AND NOT r.unfinished));
  v_with_text boolean := p_with_text OR EXISTS (SELECT FROM unnest(v_rules) WHERE reads_text);
BEGIN
  RETURN (SELECT row_to_json(subject)::text FROM (
    SELECT d.workspace_id AS "workspaceId", d.id AS "documentId", d.external_id AS "externalId",
      d.parent_id AS "parentId", d.name, d.classification, d.tags, d.fields,
      g.id AS "versionId", g.number, g.origin, g.size, g.sha256, g.content_type AS "contentType",
      g.job_id AS "jobId",
      g.security_status AS "securityStatus", g.reason, g.signature,
      g.scanned_at AS "scannedAt", g.engine_name AS "engineName",
      g.engine_version AS "engineVersion", g.signature_version AS "signatureVersion", g.gate,
      EXISTS (
        SELECT FROM gated_version later
        WHERE later.document_id = g.document_id AND later.number > g.number
          AND later.gate = 'open' AND later.blob_id <> g.blob_id) AS superseded,
      -- A long text is read in parts, and its reading's id stands for it in the digest.
      (SELECT string_agg(t.text, chr(10) ORDER BY t.number) FROM (
        SELECT p.number, string_agg(p.text, '' ORDER BY p.part) AS text FROM gated_text_page p
        WHERE p.version_id = g.id AND v_with_text AND p.part_count <= 128 GROUP BY p.number) t) AS text,
      (SELECT p.reading_id FROM gated_text_page p
        WHERE p.version_id = g.id AND v_with_text AND p.part_count > 128 AND p.part = 0) AS "longTextId",
      (SELECT json_agg(w ORDER BY w.id) FROM (
        SELECT id FROM destination
        WHERE workspace_id = g.workspace_id AND type = 'webhook' AND approved) w) AS destinations,
      (SELECT id FROM destination WHERE workspace_id IS NULL AND approved) AS "platformWebhookId",
      o.body AS output, o.handler_revision AS "workerRevision",
      (SELECT e.reason FROM event e
        WHERE p_fact LIKE 'output_unavailable.%' AND e.document_id = d.id AND e.id = p_fact_id)
        AS "outputReason",
      -- Only those that a step names, so that no other kind's progress spoils a plan.
      (SELECT json_agg(k ORDER BY k.kind) FROM (
        WITH RECURSIVE cause AS (
          SELECT e.kind, e.cause_id FROM event e WHERE e.document_id = d.id AND e.id = p_fact_id
          UNION ALL
          SELECT e.kind, e.cause_id FROM cause c JOIN event e ON e.document_id = d.id AND e.id = c.cause_id)
        SELECT c.kind, EXISTS (SELECT FROM cause WHERE cause.kind = c.kind) AS "isCause", EXISTS (
          SELECT FROM job_output h
          WHERE h.blob_id = g.blob_id AND h.kind = c.kind AND NOT h.while_blocked) AS "hasRead"
        FROM runnable_kind c
        WHERE c.state <> 'disabled' AND (p_is_trial OR EXISTS (
          SELECT FROM unnest(v_rules) a WHERE strpos(a.steps, format('"kind":"%s"', c.kind)) > 0))
      ) k) AS kinds,
      (SELECT json_agg(a ORDER BY a."isPlatform" DESC, a.created_at, a.id) FROM (
        SELECT u.id, u.revision, u.conditions, u.steps, u.is_platform AS "isPlatform", u.created_at,
          max(r.steps) FILTER (WHERE r.fact_id = p_fact_id) AS "earlierSteps",
          count(*) FILTER (WHERE r.fact_id <> p_fact_id) AS "earlierRuns"
        FROM unnest(v_rules) u
        LEFT JOIN automation_run r ON r.document_id = d.id AND r.version_id = g.id
          AND r.fact = p_fact AND r.automation_id = u.id
        GROUP BY u.id, u.revision, u.conditions, u.steps, u.is_platform, u.created_at) a) AS rules
    FROM announced_version g JOIN document_summary d ON d.id = g.document_id
    LEFT JOIN job_output o ON o.blob_id = g.blob_id AND NOT o.while_blocked
      AND p_fact = CASE WHEN o.skip_reason IS NULL THEN 'output.' ELSE 'output_unavailable.' END || o.kind
    WHERE g.id = p_version_id) subject);
END $$;
