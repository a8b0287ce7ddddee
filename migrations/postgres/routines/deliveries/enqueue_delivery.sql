-- A delivery and its job, in the caller's transaction, which has entered the workspace and locked
-- the document. Every attempt sends this very body. An id that is known changes nothing.
CREATE OR REPLACE FUNCTION enqueue_delivery(
  p_workspace_id uuid, p_delivery_id uuid, p_destination_id uuid, p_document_id uuid,
  p_version_id uuid, p_event_type text, p_body text, p_correlation_id uuid,
  p_cause_id bigint DEFAULT NULL
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job_id uuid := gen_random_uuid();
BEGIN
  IF EXISTS (SELECT FROM delivery WHERE id = p_delivery_id) THEN RETURN; END IF;

  PERFORM enqueue_job(p_workspace_id, v_job_id, 'delivery', 'delivery.requested', p_document_id,
    p_version_id, p_correlation_id, NULL, p_lane => p_destination_id, p_cause_id => p_cause_id,
    p_operator_only => EXISTS (
      SELECT FROM destination WHERE id = p_destination_id AND workspace_id IS NULL));
  INSERT INTO delivery (id, workspace_id, destination_id, destination_workspace_id, document_id,
    version_id, job_id, event_type, body, url)
  SELECT p_delivery_id, p_workspace_id, id, workspace_id, p_document_id, p_version_id, v_job_id,
    p_event_type, p_body, url
  FROM destination WHERE id = p_destination_id AND type = 'webhook';
  IF NOT FOUND THEN RAISE EXCEPTION 'A delivery needs a webhook of its own workspace.'; END IF;
END $$;
