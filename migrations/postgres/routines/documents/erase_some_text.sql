-- Wears down the text of the job's document, or of p_document_ids, provided that it is deleted. A long
-- one would hold up the purge's last call. `more` is false without the lease.
CREATE OR REPLACE FUNCTION erase_some_text(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_document_ids json, OUT more boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_deleted integer;
BEGIN
  DELETE FROM text_page WHERE ctid = ANY (ARRAY(
    SELECT p.ctid FROM document d JOIN text_page p ON p.document_id = d.id
    WHERE v_job.id IS NOT NULL AND d.deleted_at IS NOT NULL
      AND d.id = ANY (v_job.document_id || ARRAY(SELECT json_array_elements_text(p_document_ids)::uuid))
    LIMIT 500));
  GET DIAGNOSTICS v_deleted = ROW_COUNT;
  more := v_deleted = 500;
END $$;

GRANT EXECUTE ON FUNCTION erase_some_text TO mailroom_purger;
