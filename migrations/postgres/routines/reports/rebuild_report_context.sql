-- The same facts for a worker, about its own job's report alone. No row without the lease.
CREATE OR REPLACE FUNCTION rebuild_report_context(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (
  read_at timestamptz, resource_revision integer, classification varchar,
  destination_revision integer, approved boolean, revision integer, version integer, rules text,
  compatibility_version integer, compatibility text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT c.* FROM report r,
    read_report_context(r.workspace_id, r.document_id, r.destination_id) c
  WHERE r.id = v_job.id;
END $$;

GRANT EXECUTE ON FUNCTION rebuild_report_context TO mailroom_reporter;
