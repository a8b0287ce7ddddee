-- The jobs that this login may not cancel or retry: the platform's, unless it is the operator.
CREATE OR REPLACE VIEW platform_job AS
SELECT job_id FROM delivery
WHERE destination_workspace_id IS NULL
  AND NOT pg_has_role(session_user, 'mailroom_background', 'USAGE');
