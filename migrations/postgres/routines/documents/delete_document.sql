-- One transaction: the tombstone, which closes the gate; the end of its jobs; and its purge.
CREATE OR REPLACE FUNCTION delete_document(
  p_workspace_id uuid, p_document_id uuid, p_correlation_id uuid
) RETURNS TABLE (job_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job;
  v_deleted_id bigint;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE document SET deleted_at = now(), updated_at = now()
  WHERE id = p_document_id AND deleted_at IS NULL;
  IF NOT FOUND THEN RETURN; END IF;
  v_deleted_id := append_event(p_workspace_id, 'document.deleted', p_document_id);

  FOR v_job IN
    SELECT * FROM job WHERE document_id = p_document_id AND status IN ('queued', 'running')
    FOR NO KEY UPDATE
  LOOP
    v_job.cause_id := v_deleted_id;
    PERFORM abandon_job(v_job, 'cancelled');
  END LOOP;
  PERFORM resolve_job(id) FROM job
  WHERE document_id = p_document_id AND status <> 'succeeded' AND resolved_at IS NULL;
  DELETE FROM idempotency_key WHERE document_id = p_document_id;

  job_id := gen_random_uuid();
  PERFORM enqueue_job(p_workspace_id, job_id, 'purge', 'document.deleted', p_document_id, NULL,
    p_correlation_id, NULL, p_cause_id => v_deleted_id,
    p_not_before => (SELECT max(writes_until) FROM late_writer WHERE document_id = p_document_id));
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION delete_document TO mailroom_api;
