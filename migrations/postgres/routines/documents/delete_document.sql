-- One transaction: the tombstone, which closes the gate; the end of its jobs; and its purge.
CREATE OR REPLACE FUNCTION delete_document(
  p_workspace_id uuid, p_document_id uuid, p_correlation_id uuid
) RETURNS TABLE (job_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job;
  v_writes_until timestamptz;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE document SET deleted_at = now(), updated_at = now()
  WHERE id = p_document_id AND deleted_at IS NULL;
  IF NOT FOUND THEN RETURN; END IF;

  -- A worker that is writing a file stops before its lease ends. The purge must come after that.
  SELECT max(j.lease_until) INTO v_writes_until
  FROM job j JOIN output_blob b ON b.workspace_id = j.workspace_id AND b.document_id = j.document_id
  WHERE j.document_id = p_document_id AND b.container = 'mailroom-' || j.kind AND b.etag IS NULL;

  FOR v_job IN
    SELECT * FROM job WHERE document_id = p_document_id AND status IN ('queued', 'running')
    FOR NO KEY UPDATE
  LOOP
    PERFORM abandon_job(v_job, 'cancelled');
  END LOOP;
  UPDATE job SET resolved_at = now()
  WHERE document_id = p_document_id AND status <> 'succeeded' AND resolved_at IS NULL;
  DELETE FROM idempotency_key WHERE document_id = p_document_id;

  job_id := gen_random_uuid();
  PERFORM enqueue_job(p_workspace_id, job_id, 'purge', 'document.deleted', p_document_id, NULL,
    p_correlation_id, NULL);
  UPDATE job SET due_at = v_writes_until WHERE id = job_id AND v_writes_until > due_at
  RETURNING * INTO v_job;
  IF FOUND THEN PERFORM requeue_job(v_job); END IF;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION delete_document TO mailroom_api;
