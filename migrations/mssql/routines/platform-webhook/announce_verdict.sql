-- The platform's delivery of a verdict, in the verdict's transaction. A test holds its body against
-- the one that a rule delivers.
CREATE OR ALTER PROCEDURE mailroom.announce_verdict @p_job_id uniqueidentifier, @p_fact nvarchar(100), @p_fact_id bigint
AS
BEGIN
  DECLARE @workspace_id uniqueidentifier, @document_id uniqueidentifier,
    @version_id uniqueidentifier, @correlation_id uniqueidentifier, @engine nvarchar(max),
    @body nvarchar(max), @delivery_id uniqueidentifier = NEWID(), @webhook_id uniqueidentifier = (
      SELECT id FROM mailroom.destination WHERE workspace_id IS NULL AND approved = 1);
  IF @webhook_id IS NULL
    OR NOT EXISTS (SELECT 1 FROM mailroom.job_kind WHERE kind = 'delivery' AND state <> 'disabled')
    RETURN;

  SELECT @workspace_id = workspace_id, @document_id = document_id, @version_id = version_id,
    @correlation_id = correlation_id
  FROM mailroom.job WHERE id = @p_job_id;
  SET @engine = (
    SELECT engine_name AS name, engine_version AS version, signature_version AS signatureVersion
    FROM mailroom.gated_version WHERE id = @version_id AND engine_name IS NOT NULL
    FOR JSON PATH, INCLUDE_NULL_VALUES, WITHOUT_ARRAY_WRAPPER);

  -- FOR JSON would write ids in upper case, and times with no zone.
  SET @body = (
    SELECT @p_fact AS [type],
      mailroom.iso_time(SYSUTCDATETIME()) AS [timestamp],
      LOWER(CAST(d.workspace_id AS nvarchar(36))) AS [data.workspaceId],
      LOWER(CAST(d.id AS nvarchar(36))) AS [data.documentId], d.external_id AS [data.externalId],
      LOWER(CAST(d.parent_id AS nvarchar(36))) AS [data.parentId],
      d.name AS [data.name], JSON_QUERY(d.tags) AS [data.tags], JSON_QUERY(d.fields) AS [data.fields],
      LOWER(CAST(g.id AS nvarchar(36))) AS [data.version.id], g.number AS [data.version.number],
      g.origin AS [data.version.origin], g.size AS [data.version.size],
      g.sha256 AS [data.version.sha256], g.content_type AS [data.version.contentType],
      LOWER(CAST(g.job_id AS nvarchar(36))) AS [data.version.jobId],
      g.security_status AS [data.version.securityStatus], g.reason AS [data.version.reason],
      g.signature AS [data.version.signature],
      mailroom.iso_time(g.scanned_at) AS [data.version.scannedAt],
      JSON_QUERY(@engine) AS [data.version.engine]
    FROM mailroom.announced_version g JOIN mailroom.document_summary d ON d.id = g.document_id
    WHERE g.id = @version_id
    FOR JSON PATH, INCLUDE_NULL_VALUES, WITHOUT_ARRAY_WRAPPER);

  EXEC mailroom.enqueue_delivery @workspace_id, @delivery_id, @webhook_id, @document_id,
    @version_id, @p_fact, @body, @correlation_id, @p_fact_id;
END;
