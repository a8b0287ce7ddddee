-- Stores some parts of a long text ahead of complete_with_text. Nothing serves them until then.
CREATE OR REPLACE FUNCTION draft_text(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_reading_id uuid, p_parts json, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;
  PERFORM require_output(v_job, 'text');

  PERFORM store_text_parts(v_job.workspace_id, v_job.document_id, v.blob_id, p_reading_id, p_parts)
  FROM document_version v WHERE v.id = v_job.version_id;
END $$;

GRANT EXECUTE ON FUNCTION draft_text TO mailroom_extractor;
