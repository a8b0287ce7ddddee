-- Makes due the jobs of a locked document that have no input left to wait for. Call it when a job that
-- keeps an output has ended, and its facts have made their jobs.
CREATE OR REPLACE FUNCTION release_waiting_jobs(p_document_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job record;
BEGIN
  -- Not by status, or a plan may take the index of all queued jobs for that of the document's.
  FOR v_job IN
    SELECT j.id, j.kind, v.blob_id FROM job j JOIN document_version v ON v.id = j.version_id
    WHERE j.document_id = p_document_id AND j.awaits_input AND j.finished_at IS NULL
  LOOP
    CONTINUE WHEN EXISTS (SELECT FROM awaited_input
      WHERE document_id = p_document_id AND blob_id = v_job.blob_id AND kind = v_job.kind);
    UPDATE job SET awaits_input = false, due_at = now(), lined_up_at = now() WHERE id = v_job.id;
    PERFORM hint_work(v_job.kind);
  END LOOP;
END $$;
