-- All that a plan is made from, as one JSON text, with the rules that are due on @p_fact. The same
-- state always gives the same text, so its digest is a fence. Null for a deleted document.
CREATE OR ALTER PROCEDURE mailroom.describe_subject
  @p_version_id uniqueidentifier, @p_fact nvarchar(100), @p_with_text bit,
  @p_subject nvarchar(max) OUTPUT
AS
BEGIN
  DECLARE @text nvarchar(max), @long_text_id nvarchar(36);
  IF @p_with_text = 1 OR EXISTS (
    SELECT 1 FROM mailroom.due_automation
    WHERE version_id = @p_version_id AND fact = @p_fact AND reads_text = 1)
  BEGIN
    -- A long text is read in parts, and its reading's id stands for it in the digest.
    SET @text = (
      SELECT STRING_AGG(t.text, NCHAR(10)) WITHIN GROUP (ORDER BY t.number) FROM (
        SELECT p.number, STRING_AGG(p.text, N'') WITHIN GROUP (ORDER BY p.part) AS text
        FROM mailroom.gated_text_page p
        WHERE p.version_id = @p_version_id AND p.part_count <= 128 GROUP BY p.number) t);
    SELECT @long_text_id = LOWER(CAST(p.reading_id AS nvarchar(36))) FROM mailroom.gated_text_page p
    WHERE p.version_id = @p_version_id AND p.part_count > 128 AND p.part = 0;
  END;

  -- FOR JSON would write ids in upper case, and times with no zone.
  SET @p_subject = (
    SELECT LOWER(CAST(d.workspace_id AS nvarchar(36))) AS workspaceId,
      LOWER(CAST(d.id AS nvarchar(36))) AS documentId, d.external_id AS externalId,
      d.name, d.classification, d.tags, d.fields,
      LOWER(CAST(g.id AS nvarchar(36))) AS versionId, g.number, g.origin, g.size, g.sha256,
      g.content_type AS contentType, LOWER(CAST(g.job_id AS nvarchar(36))) AS jobId,
      -- A scan that passed bytes which another has refused is never announced as clean.
      CASE WHEN g.security_status <> 'clean' OR g.gate = 'open' THEN g.security_status
        WHEN g.gate_reason = 'malware_found' THEN N'malicious'
        WHEN g.gate_reason IN ('type_not_allowed', 'active_content') THEN N'rejected'
        ELSE N'unscannable' END AS securityStatus,
      CASE g.security_status WHEN 'clean' THEN g.gate_reason ELSE g.reason END AS reason, g.signature,
      CONVERT(nvarchar(23), g.scanned_at, 126) + N'Z' AS scannedAt, g.engine_name AS engineName,
      g.engine_version AS engineVersion, g.signature_version AS signatureVersion, g.gate,
      CAST(IIF(EXISTS (
        SELECT 1 FROM mailroom.gated_version later
        WHERE later.document_id = g.document_id AND later.number > g.number
          AND later.gate = 'open' AND later.blob_id <> g.blob_id), 1, 0) AS bit) AS superseded,
      @text AS text, @long_text_id AS longTextId,
      (SELECT LOWER(CAST(w.id AS nvarchar(36))) AS id FROM mailroom.destination w
        WHERE w.workspace_id = g.workspace_id AND w.type = 'webhook' AND w.approved = 1
        ORDER BY w.id FOR JSON PATH) AS destinations,
      (SELECT LOWER(CAST(a.id AS nvarchar(36))) AS id, a.revision, a.conditions, a.steps,
          a.earlier_steps AS earlierSteps
        FROM mailroom.due_automation a WHERE a.version_id = @p_version_id AND a.fact = @p_fact
        ORDER BY a.created_at, a.id FOR JSON PATH) AS rules
    FROM mailroom.gated_version g JOIN mailroom.document_summary d ON d.id = g.document_id
    WHERE g.id = @p_version_id
    FOR JSON PATH, INCLUDE_NULL_VALUES, WITHOUT_ARRAY_WRAPPER);
END;
