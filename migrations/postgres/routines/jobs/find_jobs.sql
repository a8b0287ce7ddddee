-- For the operator: one page of jobs, newest first. A null filter matches every job. Each
-- workspace is read from its own end of the index, so a page never sorts the whole table.
CREATE OR REPLACE FUNCTION find_jobs(
  p_workspace_id uuid, p_document_id uuid, p_kind text, p_status text, p_category text,
  p_unresolved boolean, p_since timestamptz, p_before_time timestamptz, p_before_id uuid,
  p_limit integer
) RETURNS SETOF job_summary
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT page.* FROM workspace w CROSS JOIN LATERAL (
    SELECT * FROM job_summary j
    WHERE j.workspace_id = w.id
      AND (p_document_id IS NULL OR j.document_id = p_document_id)
      AND (p_kind IS NULL OR j.kind = p_kind)
      AND (p_status IS NULL OR j.status = p_status)
      AND (p_category IS NULL OR j.last_error_category = p_category)
      AND (NOT p_unresolved OR j.resolved_at IS NULL)
      AND (p_since IS NULL OR j.created_at >= p_since)
      AND (p_before_id IS NULL OR (j.created_at, j.id) < (p_before_time, p_before_id))
    ORDER BY j.created_at DESC, j.id DESC LIMIT p_limit) page
  WHERE p_workspace_id IS NULL OR w.id = p_workspace_id
  ORDER BY page.created_at DESC, page.id DESC LIMIT p_limit;
END $$;
