-- Opens a verified artifact to download, and announces it to a webhook that is still the one that
-- was approved. The delivery's id is the execution's.
CREATE OR ALTER PROCEDURE mailroom.release_report
  @p_report_id uniqueidentifier, @p_etag nvarchar(4000)
AS
BEGIN
  DECLARE @unchanged bit, @workspace_id uniqueidentifier, @execution_id uniqueidentifier,
    @destination_id uniqueidentifier, @document_id uniqueidentifier, @grant_id uniqueidentifier,
    @correlation_id uniqueidentifier, @body nvarchar(max);
  UPDATE mailroom.report_execution SET etag = @p_etag WHERE report_id = @p_report_id;

  SELECT @unchanged = IIF(t.revision = c.destination_revision, 1, 0), @workspace_id = r.workspace_id,
    @execution_id = e.id, @destination_id = t.id, @document_id = r.document_id,
    @grant_id = r.grant_id, @correlation_id = r.correlation_id
  FROM mailroom.report r
  JOIN mailroom.destination t ON t.id = r.destination_id AND t.type = 'webhook'
  JOIN mailroom.report_execution e ON e.report_id = r.id
  JOIN mailroom.report_decision c ON c.id = e.decision_id
  WHERE r.id = @p_report_id;

  IF @unchanged = 1
  BEGIN
    SET @body = (
      SELECT 'report.completed' AS [type],
        FORMAT(SYSUTCDATETIME(), 'yyyy-MM-ddTHH:mm:ss.fffZ', 'en-US') AS [timestamp],
        LOWER(CAST(r.workspace_id AS nvarchar(36))) AS [data.workspaceId],
        LOWER(CAST(r.document_id AS nvarchar(36))) AS [data.documentId],
        LOWER(CAST(r.id AS nvarchar(36))) AS [data.jobId],
        LOWER(CAST(e.id AS nvarchar(36))) AS [data.executionId],
        LOWER(CAST(e.artifact_id AS nvarchar(36))) AS [data.artifactId],
        r.format AS [data.format], e.size AS [data.size], e.sha256 AS [data.sha256]
      FROM mailroom.report r JOIN mailroom.report_execution e ON e.report_id = r.id
      WHERE r.id = @p_report_id
      FOR JSON PATH, WITHOUT_ARRAY_WRAPPER);
    EXEC mailroom.enqueue_delivery @workspace_id, @execution_id, @destination_id, @document_id, NULL,
      'report.completed', @body, @correlation_id;
    EXEC mailroom.note_grant_event @grant_id, 'announced', NULL, NULL;
  END;
  IF @unchanged = 0
    EXEC mailroom.note_grant_event @grant_id, 'not_announced', 'destination_stale', NULL;
END;
