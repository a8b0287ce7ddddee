-- The jobs that this login may not cancel or retry: the platform's, unless it is the operator.
CREATE OR ALTER VIEW mailroom.platform_job AS
SELECT job_id FROM mailroom.delivery
WHERE destination_workspace_id IS NULL
  AND COALESCE(IS_ROLEMEMBER(N'mailroom_background', ORIGINAL_LOGIN()), 0) = 0;
