-- The pages, [{"number", "source", "text"}], their search words, the end of the job and the fact,
-- in one transaction.
CREATE OR REPLACE FUNCTION complete_with_text(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_pages json, p_words json,
  p_handler_revision integer, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_version document_version;
  v_is_first boolean;
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;
  PERFORM require_output(v_job, 'text');

  SELECT * INTO v_version FROM document_version WHERE id = v_job.version_id;
  v_is_first := NOT EXISTS (SELECT FROM text_page WHERE blob_id = v_version.blob_id);
  PERFORM store_output(v_job, p_handler_revision, p_page_count => json_array_length(p_pages));
  INSERT INTO text_page (workspace_id, document_id, blob_id, number, source, text)
  SELECT v_job.workspace_id, v_job.document_id, v_version.blob_id, p.number, p.source, p.text
  FROM json_to_recordset(p_pages) AS p (number integer, source text, text text);

  -- Older bytes that are read late must not take the current ones' place in the index.
  IF EXISTS (SELECT FROM document d
    JOIN document_version v ON v.document_id = d.id AND v.number = d.current_version
    WHERE d.id = v_job.document_id AND v.blob_id = v_version.blob_id) THEN
    DELETE FROM text_word WHERE document_id = v_job.document_id;
    INSERT INTO text_word (workspace_id, document_id, blob_id, word)
    SELECT v_job.workspace_id, v_job.document_id, v_version.blob_id, json_array_elements_text(p_words);
  END IF;

  -- This job also stood for the rescans that ended while it was open, and for the first clean version.
  FOR v_job.version_id IN
    SELECT id FROM (
      SELECT id, number, min(number) OVER () AS first_number FROM gated_version
      WHERE document_id = v_job.document_id AND blob_id = v_version.blob_id) open_version
    WHERE number = v_version.number
      OR (v_is_first AND (number = first_number OR number > v_version.number))
    ORDER BY number <> v_version.number, number
  LOOP
    PERFORM publish_fact(v_job, 'document_version.text_extracted',
      p_is_repeat => v_job.version_id <> v_version.id);
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION complete_with_text TO mailroom_extractor;
