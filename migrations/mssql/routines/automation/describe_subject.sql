-- All that a plan is made from, as one JSON text, with the rules that are due on @p_fact. The same
-- state always gives the same text, so its digest is a fence. Null for a deleted document.
-- @p_fact_id is the event of an output's fact, and otherwise 0. A trial's subject has no rules.
CREATE OR ALTER PROCEDURE mailroom.describe_subject
  @p_version_id uniqueidentifier, @p_fact nvarchar(100), @p_fact_id bigint, @p_is_trial bit,
  @p_with_text bit, @p_subject nvarchar(max) OUTPUT
AS
BEGIN
  DECLARE @text nvarchar(max), @long_text_id nvarchar(36);
  DECLARE @document_id uniqueidentifier = (
    SELECT document_id FROM mailroom.document_version WHERE id = @p_version_id);
  DECLARE @rules TABLE (
    id uniqueidentifier PRIMARY KEY, revision int, conditions nvarchar(max), steps nvarchar(max),
    reads_text bit, is_platform bit, created_at datetime2(3));
  INSERT INTO @rules (id, revision, conditions, steps, reads_text, is_platform, created_at)
  SELECT a.id, a.revision, a.conditions, a.steps, a.reads_text, a.is_platform, a.created_at
  FROM mailroom.due_automation a
  WHERE a.version_id = @p_version_id AND a.fact = @p_fact AND @p_is_trial = 0 AND NOT EXISTS (
    SELECT 1 FROM mailroom.automation_run r
    WHERE r.document_id = @document_id AND r.version_id = @p_version_id AND r.fact = @p_fact
      AND r.automation_id = a.id AND r.fact_id = @p_fact_id AND r.unfinished = 0);

  DECLARE @causes TABLE (kind nvarchar(40));
  DECLARE @cause_id bigint = NULLIF(@p_fact_id, 0);
  WHILE @cause_id IS NOT NULL
  BEGIN
    INSERT INTO @causes (kind)
    SELECT kind FROM mailroom.event WHERE document_id = @document_id AND id = @cause_id;
    SET @cause_id = (SELECT cause_id FROM mailroom.event WHERE document_id = @document_id AND id = @cause_id);
  END;

  IF @p_with_text = 1 OR EXISTS (SELECT 1 FROM @rules WHERE reads_text = 1)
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
      LOWER(CAST(d.parent_id AS nvarchar(36))) AS parentId, d.name, d.classification, d.tags, d.fields,
      LOWER(CAST(g.id AS nvarchar(36))) AS versionId, g.number, g.origin, g.size, g.sha256,
      g.content_type AS contentType, LOWER(CAST(g.job_id AS nvarchar(36))) AS jobId,
      g.security_status AS securityStatus, g.reason, g.signature,
      mailroom.iso_time(g.scanned_at) AS scannedAt, g.engine_name AS engineName,
      g.engine_version AS engineVersion, g.signature_version AS signatureVersion, g.gate,
      CAST(IIF(EXISTS (
        SELECT 1 FROM mailroom.gated_version later
        WHERE later.document_id = g.document_id AND later.number > g.number
          AND later.gate = 'open' AND later.blob_id <> g.blob_id), 1, 0) AS bit) AS superseded,
      @text AS text, @long_text_id AS longTextId,
      (SELECT LOWER(CAST(w.id AS nvarchar(36))) AS id FROM mailroom.destination w
        WHERE w.workspace_id = g.workspace_id AND w.type = 'webhook' AND w.approved = 1
        ORDER BY w.id FOR JSON PATH) AS destinations,
      (SELECT LOWER(CAST(w.id AS nvarchar(36))) FROM mailroom.destination w
        WHERE w.workspace_id IS NULL AND w.approved = 1) AS platformWebhookId,
      o.body AS [output], o.handler_revision AS workerRevision,
      (SELECT e.reason FROM mailroom.event e
        WHERE @p_fact LIKE 'output_unavailable.%' AND e.document_id = d.id AND e.id = @p_fact_id)
        AS outputReason,
      -- Only those that a step names, so that no other kind's progress spoils a plan.
      (SELECT c.kind,
          CAST(IIF(EXISTS (SELECT 1 FROM @causes x WHERE x.kind = c.kind), 1, 0) AS bit) AS isCause,
          CAST(IIF(EXISTS (
            SELECT 1 FROM mailroom.job_output h
            WHERE h.blob_id = g.blob_id AND h.kind = c.kind AND h.while_blocked = 0), 1, 0) AS bit) AS hasRead
        FROM mailroom.runnable_kind c
        WHERE c.state <> 'disabled' AND (@p_is_trial = 1 OR EXISTS (
          SELECT 1 FROM @rules a WHERE CHARINDEX(CONCAT(N'"kind":"', c.kind, N'"'), a.steps) > 0))
        ORDER BY c.kind FOR JSON PATH) AS kinds,
      (SELECT LOWER(CAST(a.id AS nvarchar(36))) AS id, a.revision, a.conditions, a.steps,
          a.is_platform AS isPlatform,
          (SELECT r.steps FROM mailroom.automation_run r
            WHERE r.document_id = d.id AND r.version_id = g.id AND r.fact = @p_fact
              AND r.automation_id = a.id AND r.fact_id = @p_fact_id) AS earlierSteps,
          (SELECT COUNT(*) FROM mailroom.automation_run r
            WHERE r.document_id = d.id AND r.version_id = g.id AND r.fact = @p_fact
              AND r.automation_id = a.id AND r.fact_id <> @p_fact_id) AS earlierRuns
        FROM @rules a ORDER BY a.is_platform DESC, a.created_at, a.id FOR JSON PATH) AS rules
    FROM mailroom.announced_version g JOIN mailroom.document_summary d ON d.id = g.document_id
    LEFT JOIN mailroom.job_output o ON o.blob_id = g.blob_id AND o.while_blocked = 0
      AND @p_fact = CONCAT(IIF(o.skip_reason IS NULL, 'output.', 'output_unavailable.'), o.kind)
    WHERE g.id = @p_version_id
    FOR JSON PATH, INCLUDE_NULL_VALUES, WITHOUT_ARRAY_WRAPPER);
END;
