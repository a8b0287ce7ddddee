-- The pages, [{"number", "source", "text"}], their search words, the end of the job and the fact,
-- in one transaction.
CREATE OR REPLACE FUNCTION complete_with_text(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_pages json, p_words json,
  p_handler_revision integer, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_page_count integer;
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;
  PERFORM require_output(v_job, 'text');

  PERFORM clear_output(v_job);
  INSERT INTO text_page (workspace_id, document_id, version_id, number, source, text)
  SELECT v_job.workspace_id, v_job.document_id, v_job.version_id, p.number, p.source, p.text
  FROM json_to_recordset(p_pages) AS p (number integer, source text, text text);
  GET DIAGNOSTICS v_page_count = ROW_COUNT;
  INSERT INTO job_output (workspace_id, document_id, version_id, kind, page_count, handler_revision)
  VALUES (v_job.workspace_id, v_job.document_id, v_job.version_id, v_job.kind,
    v_page_count, p_handler_revision);

  -- An older version that is read late must not take the current one's place in the index.
  IF EXISTS (SELECT FROM document_version v JOIN document d ON d.id = v.document_id
    WHERE v.id = v_job.version_id AND v.number = d.current_version) THEN
    DELETE FROM text_word WHERE document_id = v_job.document_id;
    INSERT INTO text_word (workspace_id, document_id, version_id, word)
    SELECT v_job.workspace_id, v_job.document_id, v_job.version_id, json_array_elements_text(p_words);
  END IF;

  PERFORM finish_job(v_job, 'succeeded');
  IF (SELECT gate FROM gated_version WHERE id = v_job.version_id) = 'open' THEN
    PERFORM publish_fact(v_job, 'document_version.text_extracted');
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION complete_with_text TO mailroom_extractor;
