-- For the operator: one page of jobs, newest first. A null filter matches every job. Each
-- workspace is read from its own end of the index, so a page never sorts the whole table.
CREATE OR ALTER PROCEDURE mailroom.find_jobs
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_kind nvarchar(4000),
  @p_status nvarchar(4000), @p_category nvarchar(4000), @p_unresolved bit, @p_since datetime2(3),
  @p_before_time datetime2(3), @p_before_id uniqueidentifier, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  SELECT TOP (@p_limit) p.* FROM mailroom.workspace w CROSS APPLY (
    SELECT TOP (@p_limit) * FROM mailroom.job_summary j
    WHERE j.workspace_id = w.id
      AND (@p_document_id IS NULL OR j.document_id = @p_document_id)
      AND (@p_kind IS NULL OR j.kind = @p_kind)
      AND (@p_status IS NULL OR j.status = @p_status)
      AND (@p_category IS NULL OR j.last_error_category = @p_category)
      AND (@p_unresolved = 0 OR j.resolved_at IS NULL)
      AND (@p_since IS NULL OR j.created_at >= @p_since)
      AND (@p_before_id IS NULL OR (j.created_at <= @p_before_time
        AND (j.created_at < @p_before_time OR j.id < @p_before_id)))
    ORDER BY j.created_at DESC, j.id DESC) p
  WHERE @p_workspace_id IS NULL OR w.id = @p_workspace_id
  ORDER BY p.created_at DESC, p.id DESC
  OPTION (RECOMPILE);
END;
