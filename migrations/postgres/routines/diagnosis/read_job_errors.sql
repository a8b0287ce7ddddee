-- For the operator alone: raw error text can name hosts, or quote a file.
CREATE OR REPLACE FUNCTION read_job_errors(p_job_id uuid)
RETURNS TABLE (attempt_error varchar, send_error varchar, alert_status varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT j.last_error_detail, coalesce(a.last_error, w.last_error), a.status
  FROM job j
  LEFT JOIN outbox w ON w.id = j.event_id
  LEFT JOIN outbox a ON a.job_id = j.id AND a.purpose = 'needs_attention'
  WHERE j.id = p_job_id;
END $$;
