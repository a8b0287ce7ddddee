-- For the operator alone: raw error text can name hosts, or quote a file.
CREATE OR ALTER PROCEDURE mailroom.read_job_errors @p_job_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_all_workspaces;
  SELECT j.last_error_detail AS attempt_error, COALESCE(a.last_error, w.last_error) AS send_error,
    a.status AS alert_status
  FROM mailroom.job j
  LEFT JOIN mailroom.outbox w ON w.id = j.event_id
  LEFT JOIN mailroom.outbox a ON a.job_id = j.id AND a.purpose = 'needs_attention'
  WHERE j.id = @p_job_id;
END;
