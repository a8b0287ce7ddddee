-- For the operator: the partial results that await a decision, oldest first. Given a job, its own,
-- even if that has been decided.
CREATE OR REPLACE FUNCTION find_quarantined_reports(p_job_id uuid)
RETURNS TABLE (
  job_id uuid, workspace_id uuid, document_id uuid, staging_id uuid, artifact_id uuid,
  sha256 varchar, resolution varchar, since timestamptz
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT g.job_id, g.workspace_id, e.document_id, e.staging_id, e.artifact_id,
    e.sha256, e.resolution, g.updated_at
  FROM capability_grant g JOIN report_execution e ON e.id = g.execution_id
  WHERE g.status = 'PartialCompleted'
    AND (g.job_id = p_job_id OR (p_job_id IS NULL AND e.resolution IS NULL))
  ORDER BY g.updated_at;
END $$;
