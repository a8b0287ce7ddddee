-- The blobs of the job's document, those that were only reserved included, provided that it is
-- deleted. No row without the lease.
CREATE OR REPLACE FUNCTION begin_purge(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (container text, blob_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT b.container, b.blob_id
  FROM document d JOIN purgeable_blob b ON b.workspace_id = d.workspace_id AND b.document_id = d.id
  WHERE d.id = v_job.document_id AND d.deleted_at IS NOT NULL;
END $$;

GRANT EXECUTE ON FUNCTION begin_purge TO mailroom_purger;
