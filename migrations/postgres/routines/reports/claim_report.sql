-- Uses the grant up, on a re-evaluation that allowed it under the policy that still stands. A later
-- attempt takes the same execution over: had publication begun, there would be no later attempt.
CREATE OR REPLACE FUNCTION claim_report(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_decision_id uuid
)
RETURNS TABLE (outcome text, execution_id uuid, staging_id uuid, artifact_id uuid)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_grant_id uuid;
BEGIN
  SELECT g.id INTO v_grant_id
  FROM report r JOIN capability_grant g ON g.id = r.grant_id AND g.job_id = r.id
  WHERE r.id = v_job.id AND r.document_id = v_job.document_id;
  IF NOT FOUND THEN RETURN; END IF;

  IF NOT EXISTS (
    SELECT FROM report_decision d
    JOIN current_report_policy p ON p.workspace_id = d.workspace_id AND p.revision = d.policy_revision
    WHERE d.id = p_decision_id AND d.job_id = p_job_id AND d.stage = 'worker' AND d.outcome = 'Allowed'
  ) THEN
    outcome := 'policy_stale';
    RETURN NEXT;
    RETURN;
  END IF;

  PERFORM move_grant(v_grant_id, 'Issued', 'Claimed', NULL, NULL);
  INSERT INTO report_execution
    (id, workspace_id, report_id, document_id, attempt, decision_id, staging_id, artifact_id)
  SELECT g.execution_id, p_workspace_id, p_job_id, v_job.document_id, v_job.attempts, p_decision_id,
    gen_random_uuid(), gen_random_uuid()
  FROM capability_grant g WHERE g.id = v_grant_id AND g.status = 'Claimed'
  ON CONFLICT DO NOTHING;
  UPDATE report_execution SET attempt = v_job.attempts, decision_id = p_decision_id
  WHERE report_id = p_job_id AND attempt < v_job.attempts;

  SELECT CASE WHEN e.id IS NOT NULL THEN 'claimed' WHEN g.status = 'Expired' THEN 'grant_expired'
    ELSE 'replayed' END, e.id, e.staging_id, e.artifact_id
  INTO outcome, execution_id, staging_id, artifact_id
  FROM capability_grant g
  LEFT JOIN report_execution e
    ON e.id = g.execution_id AND g.status = 'Claimed' AND e.decision_id = p_decision_id
  WHERE g.id = v_grant_id;
  IF outcome = 'replayed' THEN
    PERFORM note_grant_event(v_grant_id, 'claim_rejected', outcome, NULL);
  END IF;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION claim_report TO mailroom_reporter;
