-- All that a case summary shows, as one JSON text. Null for a deleted document. It checks no
-- authority, and so has no grant. Each list holds its newest 100, beside a count of them all.
-- A run's steps are left out: they can quote the text of a version whose gate has closed since.
CREATE OR REPLACE FUNCTION read_case_summary(p_workspace_id uuid, p_document_id uuid)
RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN (SELECT row_to_json(summary)::text FROM (
    SELECT d.id, d.workspace_id AS "workspaceId", d.external_id AS "externalId", d.name, d.revision,
      d.classification, d.tags, d.fields, d.created_at AS "createdAt", d.updated_at AS "updatedAt",
      d.latest_clean_version AS "latestCleanVersion",
      (SELECT count(*) FROM document_version WHERE document_id = d.id) AS "versionCount",
      (SELECT json_agg(v ORDER BY v.number DESC) FROM (
        SELECT number, origin, file_name AS "fileName", size, sha256, content_type AS "contentType",
          security_status AS "securityStatus", reason, signature, gate, engine_name AS "engineName",
          engine_version AS "engineVersion", signature_version AS "signatureVersion",
          created_at AS "createdAt", scanned_at AS "scannedAt"
        FROM gated_version WHERE document_id = d.id ORDER BY number DESC LIMIT 100) v) AS versions,
      (SELECT count(*) FROM automation_run WHERE document_id = d.id) AS "runCount",
      (SELECT json_agg(r ORDER BY r."createdAt" DESC, r.id DESC) FROM (
        SELECT id, automation_name AS "automationName", automation_revision AS "automationRevision",
          version_number AS "versionNumber", fact, status, created_at AS "createdAt"
        FROM automation_run_summary WHERE document_id = d.id
        ORDER BY created_at DESC, id DESC LIMIT 100) r) AS runs,
      (SELECT count(*) FROM delivery WHERE document_id = d.id) AS "deliveryCount",
      (SELECT json_agg(s ORDER BY s."createdAt" DESC, s.id DESC) FROM (
        SELECT e.id, t.name AS "destinationName", e.event_type AS "eventType", e.status, e.reason,
          e.response_status AS "responseStatus", e.created_at AS "createdAt"
        FROM delivery e JOIN destination t ON t.id = e.destination_id WHERE e.document_id = d.id
        ORDER BY e.created_at DESC, e.id DESC LIMIT 100) s) AS deliveries,
      (SELECT row_to_json(x) FROM (
        SELECT p.version_id AS "versionId", v.number AS version, p.number AS page,
          left(p.text, 2000) AS text, length(p.text) > 2000 AS cut,
          p.page_count AS "pageCount"
        FROM document_version v JOIN gated_text_page p ON p.version_id = v.id
        WHERE v.document_id = d.id AND v.number = d.latest_clean_version AND p.text <> ''
        ORDER BY p.part LIMIT 1) x) AS excerpt
    FROM document_summary d
    WHERE d.workspace_id = p_workspace_id AND d.id = p_document_id) summary);
END $$;
