-- Ends an open job and voids its token, or dismisses the alert of one that needs attention.
CREATE OR REPLACE FUNCTION cancel_job(p_workspace_id uuid, p_job_id uuid, OUT outcome text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_job(p_workspace_id, p_job_id);
BEGIN
  IF v_job.id IS NULL THEN
    outcome := 'not_found';

  ELSIF v_job.operator_only AND NOT pg_has_role(session_user, 'mailroom_background', 'USAGE') THEN
    outcome := 'operator_only';

  ELSIF v_job.status IN ('succeeded', 'cancelled') OR v_job.resolved_at IS NOT NULL THEN
    outcome := 'already_ended';

  -- The only work left on a tombstone is what erases it.
  ELSIF v_job.must_finish
    OR EXISTS (SELECT FROM document WHERE id = v_job.document_id AND deleted_at IS NOT NULL) THEN
    outcome := 'must_finish';

  ELSIF v_job.status = 'needs_attention' THEN
    PERFORM resolve_job(v_job.id);
    outcome := 'dismissed';

  ELSE
    PERFORM abandon_job(v_job, 'cancelled');
    outcome := 'cancelled';
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION cancel_job TO mailroom_api;
