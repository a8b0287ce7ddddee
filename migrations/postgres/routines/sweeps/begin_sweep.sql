-- The next of a workspace's discarded blobs. No row without the lease.
CREATE OR REPLACE FUNCTION begin_sweep(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_limit integer
) RETURNS TABLE (container varchar, blob_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT b.container, b.id FROM discarded_blob b
  WHERE b.workspace_id = v_job.workspace_id AND v_job.event_type = 'blobs.discarded' LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION begin_sweep TO mailroom_purger;
