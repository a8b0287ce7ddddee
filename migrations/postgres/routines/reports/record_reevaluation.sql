-- Keeps the worker's own decision on its job's report.
CREATE OR REPLACE FUNCTION record_reevaluation(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_decision json, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := EXISTS (SELECT FROM report WHERE id = v_job.id);
  IF held THEN PERFORM insert_report_decision(p_workspace_id, p_job_id, 'worker', p_decision); END IF;
END $$;

GRANT EXECUTE ON FUNCTION record_reevaluation TO mailroom_reporter;
