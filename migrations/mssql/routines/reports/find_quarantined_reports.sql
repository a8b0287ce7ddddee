-- For the operator: the partial results that await a decision, oldest first. Given a job, its own,
-- even if that has been decided.
CREATE OR ALTER PROCEDURE mailroom.find_quarantined_reports @p_job_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  SELECT g.job_id, g.workspace_id, e.document_id, e.staging_id, e.artifact_id, e.sha256,
    e.resolution, g.updated_at AS since
  FROM mailroom.capability_grant g JOIN mailroom.report_execution e ON e.id = g.execution_id
  WHERE g.status = 'PartialCompleted'
    AND (g.job_id = @p_job_id OR (@p_job_id IS NULL AND e.resolution IS NULL))
  ORDER BY g.updated_at;
END;
