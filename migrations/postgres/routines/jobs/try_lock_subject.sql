-- Whether the job's document is locked now, as ending the job needs. It never waits, since a direct
-- claim holds the job already, and whoever holds the document may be waiting for that.
CREATE OR REPLACE FUNCTION try_lock_subject(p_job job) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM document WHERE id = p_job.document_id FOR NO KEY UPDATE SKIP LOCKED;
  RETURN FOUND OR p_job.document_id IS NULL;
END $$;
