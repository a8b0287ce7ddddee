-- The only way to bytes that are not yet clean. Returns no row without the version's own lease.
CREATE OR REPLACE FUNCTION begin_scan(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (blob_id uuid, size bigint, sha256 varchar, origin varchar, age_ms bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  PERFORM commit_lazily();
  RETURN QUERY UPDATE document_version v SET security_status = 'scanning'
  FROM blob b
  WHERE v.id = v_job.version_id AND v.job_id = v_job.id AND b.id = v.blob_id
  RETURNING b.id, b.size, b.sha256, v.origin,
    (extract(epoch FROM now() - v.created_at) * 1000)::bigint;
END $$;

GRANT EXECUTE ON FUNCTION begin_scan TO mailroom_scanner;
