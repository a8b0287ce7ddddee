-- One page of a document's timeline, oldest first, or of the jobs that have no document. Entries are
-- only added at its end, so each keeps its number.
CREATE OR ALTER PROCEDURE mailroom.read_timeline
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_after int, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT TOP (@p_limit) page.number, page.occurred_at, page.type, page.action, page.job_id, page.kind,
    v.number AS version, page.attempt, j.max_attempts, page.code, page.reason, page.actor
  FROM (
    SELECT t.*, CAST(ROW_NUMBER() OVER (
      ORDER BY t.occurred_at, IIF(t.place IS NULL, 1, 0), t.place, t.step, t.job_id) AS int) AS number
    FROM mailroom.timeline_entry t
    WHERE t.document_id = @p_document_id OR (@p_document_id IS NULL AND t.document_id IS NULL)) page
  LEFT JOIN mailroom.document_version v ON v.id = page.version_id
  LEFT JOIN mailroom.job j ON j.id = page.job_id
  WHERE page.number > @p_after ORDER BY page.number
  -- A cached plan could not use an index for a condition that may be absent.
  OPTION (RECOMPILE);
END;
GO

GRANT EXECUTE ON mailroom.read_timeline TO mailroom_api;
