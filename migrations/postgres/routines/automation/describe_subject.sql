-- All that a plan is made from, as one JSON text, with the rules that are due on p_fact. The same
-- state always gives the same text, so its digest is a fence. Null for a deleted document.
CREATE OR REPLACE FUNCTION describe_subject(p_version_id uuid, p_fact text, p_with_text boolean)
RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_with_text boolean := p_with_text OR EXISTS (
    SELECT FROM due_automation WHERE version_id = p_version_id AND fact = p_fact AND reads_text);
BEGIN
  RETURN (SELECT row_to_json(subject)::text FROM (
    SELECT d.workspace_id AS "workspaceId", d.id AS "documentId", d.external_id AS "externalId",
      d.name, d.classification, d.tags, d.fields,
      g.id AS "versionId", g.number, g.origin, g.size, g.sha256, g.content_type AS "contentType",
      g.job_id AS "jobId",
      -- A scan that passed bytes which another has refused is never announced as clean.
      CASE WHEN g.security_status <> 'clean' OR g.gate = 'open' THEN g.security_status
        WHEN g.gate_reason = 'malware_found' THEN 'malicious'
        WHEN g.gate_reason IN ('type_not_allowed', 'active_content') THEN 'rejected'
        ELSE 'unscannable' END AS "securityStatus",
      CASE g.security_status WHEN 'clean' THEN g.gate_reason ELSE g.reason END AS reason, g.signature,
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
      (SELECT json_agg(a ORDER BY a.created_at, a.id) FROM (
        SELECT id, revision, conditions, steps, earlier_steps AS "earlierSteps", created_at
        FROM due_automation WHERE version_id = p_version_id AND fact = p_fact) a) AS rules
    FROM gated_version g JOIN document_summary d ON d.id = g.document_id
    WHERE g.id = p_version_id) subject);
END $$;
