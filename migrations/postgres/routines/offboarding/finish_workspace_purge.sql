-- Called once a batch's blobs, [{"documentId", "container", "name"}], are gone. Each batch is a job
-- with attempts of its own, which removes itself and leaves either the next one or the tombstone.
CREATE OR REPLACE FUNCTION finish_workspace_purge(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_blobs json, p_row_limit integer,
  OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  -- One document can have a great many words. What is not reached comes again in the next batch.
  v_deadline timestamptz := clock_timestamp() + interval '2 seconds';
  v_document_id uuid;
  v_emptied boolean := false;
BEGIN
  held := EXISTS (SELECT FROM open_workspace_purge WHERE id = v_job.id);
  IF NOT held THEN RETURN; END IF;
  DELETE FROM job WHERE id = v_job.id;

  DELETE FROM protected_orphan h USING json_to_recordset(p_blobs) AS b (container text, name text)
  WHERE h.container = b.container AND h.name = b.name AND h.name LIKE p_workspace_id || '/%';
  PERFORM forget_discarded_blobs(p_blobs);
  FOR v_document_id IN
    SELECT id FROM document WHERE deleted_at IS NOT NULL AND id = ANY (ARRAY(
      SELECT b."documentId" FROM json_to_recordset(p_blobs) AS b ("documentId" uuid)))
    FOR NO KEY UPDATE
  LOOP
    PERFORM erase_document(p_workspace_id, v_document_id);
    EXIT WHEN clock_timestamp() > v_deadline;
  END LOOP;

  IF json_array_length(p_blobs) = 0 THEN
    v_emptied := empty_workspace(p_workspace_id, p_row_limit);
  END IF;
  IF v_emptied THEN
    PERFORM bury_workspace(p_workspace_id);
  ELSE
    PERFORM enqueue_workspace_purge(p_workspace_id, v_job.correlation_id);
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION finish_workspace_purge TO mailroom_purger;
