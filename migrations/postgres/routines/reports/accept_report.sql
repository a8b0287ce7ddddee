-- One transaction: the decision, the grant and the job. Nothing is written if the
-- document has been deleted since the decision.
CREATE OR REPLACE FUNCTION accept_report(
  p_workspace_id uuid, p_job_id uuid, p_resource_id uuid, p_decision_id uuid, p_decision json,
  p_report_type text, p_format text, p_purpose_code text, p_grant_id uuid, p_signed text,
  p_expires_at timestamptz, OUT accepted boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_decision report_decision;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  accepted := (lock_document(p_resource_id)).id IS NOT NULL;
  IF NOT accepted THEN RETURN; END IF;

  PERFORM insert_report_decision(p_workspace_id, p_job_id, 'request', p_decision);
  SELECT * INTO v_decision FROM report_decision
  WHERE id = p_decision_id AND job_id = p_job_id AND resource_id = p_resource_id
    AND outcome = 'Allowed';
  IF NOT FOUND THEN RAISE EXCEPTION 'A grant needs a decision that allows it.'; END IF;

  PERFORM enqueue_job(p_workspace_id, p_job_id, 'report', 'report.generate', p_resource_id, NULL,
    v_decision.correlation_id, NULL, p_action => 'report.requested');
  PERFORM issue_grant(p_workspace_id, p_grant_id, p_job_id, 'report.generate', p_signed,
    p_expires_at, v_decision.actor);
  INSERT INTO report (id, workspace_id, document_id, grant_id, decision_id, requested_by,
    resource_revision, report_type, format, destination_id, purpose_code, intent_digest,
    intent_version, correlation_id)
  VALUES (p_job_id, p_workspace_id, p_resource_id, p_grant_id, p_decision_id, v_decision.actor,
    v_decision.resource_revision, p_report_type, p_format, v_decision.destination_id,
    p_purpose_code, v_decision.intent_digest, v_decision.intent_version, v_decision.correlation_id);
END $$;

GRANT EXECUTE ON FUNCTION accept_report TO mailroom_api;
