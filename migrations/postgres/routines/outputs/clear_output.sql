-- Makes room for a job's output: what its kind made of the version before goes, text included.
CREATE OR REPLACE FUNCTION clear_output(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF (SELECT output FROM job_kind WHERE kind = p_job.kind) = 'text' THEN
    DELETE FROM text_page WHERE version_id = p_job.version_id;
    DELETE FROM text_word WHERE document_id = p_job.document_id AND version_id = p_job.version_id;
  END IF;
  DELETE FROM job_output WHERE version_id = p_job.version_id AND kind = p_job.kind;
END $$;
