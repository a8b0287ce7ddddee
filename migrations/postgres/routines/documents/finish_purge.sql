-- Called once the blobs are gone. Until then the rows stay, as they are all that names the blobs.
CREATE OR REPLACE FUNCTION finish_purge(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := EXISTS (SELECT FROM document WHERE id = v_job.document_id AND deleted_at IS NOT NULL);
  IF NOT held THEN RETURN; END IF;

  PERFORM erase_document(v_job.workspace_id, v_job.document_id);
  v_job.last_error_detail := NULL;
  PERFORM finish_job(v_job, 'succeeded');
  PERFORM append_job_event(v_job, 'document.purged');
END $$;

GRANT EXECUTE ON FUNCTION finish_purge TO mailroom_purger;
