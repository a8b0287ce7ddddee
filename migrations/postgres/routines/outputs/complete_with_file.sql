-- Ends a job with the blob that it reserved and has just written. One that is never recorded here
-- is discarded.
CREATE OR REPLACE FUNCTION complete_with_file(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_blob_id uuid, p_size bigint, p_sha256 text,
  p_content_type text, p_etag text, p_handler_revision integer, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;
  PERFORM require_output(v_job, 'file');

  UPDATE output_blob
  SET size = p_size, sha256 = p_sha256, content_type = p_content_type, etag = p_etag
  WHERE id = p_blob_id AND document_id = v_job.document_id
    AND container = 'mailroom-' || v_job.kind AND etag IS NULL;
  IF NOT FOUND THEN RAISE EXCEPTION 'A file needs a reserved name.'; END IF;
  PERFORM store_output(v_job, p_handler_revision, p_file_id => p_blob_id);
END $$;

GRANT EXECUTE ON FUNCTION complete_with_file TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker;
