-- The report kind's on_abandon. A publication that may have happened is left to a check. A job that
-- is given up before its claim leaves the grant to expire, so that no forgery can use one up.
CREATE OR REPLACE FUNCTION abandon_report(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_grant capability_grant;
  v_check_id uuid := gen_random_uuid();
BEGIN
  SELECT * INTO v_grant FROM capability_grant WHERE job_id = p_job.id;

  IF v_grant.status = 'Issued' AND p_job.last_error_category = 'cancelled' THEN
    PERFORM move_grant(v_grant.id, 'Issued', 'Revoked', 'cancelled', NULL);
  ELSIF v_grant.status = 'Issued' THEN
    PERFORM note_grant_event(v_grant.id, 'job_given_up', p_job.last_error_category, NULL);
  ELSIF p_job.effect_started_at IS NULL THEN
    PERFORM move_grant(v_grant.id, 'Claimed', 'FailedNoChange', p_job.last_error_category, NULL);
  ELSIF v_grant.status = 'Claimed' THEN
    PERFORM move_grant(v_grant.id, 'Claimed', 'Reconciling', p_job.last_error_category, NULL);
    -- A deleted document's purge settles it instead.
    IF EXISTS (SELECT FROM document WHERE id = p_job.document_id AND deleted_at IS NULL) THEN
      -- A cancelled job's worker may still be writing the artifact.
      PERFORM enqueue_job(p_job.workspace_id, v_check_id, 'report-check', 'report.reconcile',
        p_job.document_id, NULL, p_job.correlation_id, NULL,
        p_not_before => (SELECT due_at FROM job WHERE id = p_job.id));
      UPDATE report_execution SET check_job_id = v_check_id WHERE report_id = p_job.id;
    END IF;
  END IF;
END $$;
