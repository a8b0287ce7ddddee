-- The proof of authority behind every call that a worker makes about a job. It is held only if the
-- token is the current one and its lease has not run out, even if no one else has claimed the job.
CREATE OR ALTER PROCEDURE mailroom.lock_leased_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_held bit OUTPUT
AS
BEGIN
  DECLARE @kind nvarchar(40), @state nvarchar(16);
  EXEC mailroom.lock_job @p_workspace_id, @p_job_id;

  SELECT @kind = kind FROM mailroom.job
  WHERE id = @p_job_id AND lease_token = @p_token AND lease_until > SYSUTCDATETIME();
  IF @kind IS NOT NULL EXEC mailroom.own_job_kind @kind, @state OUTPUT;
  SET @p_held = IIF(@kind IS NULL, 0, 1);
END;
