-- Gives a job that was set aside, and has fallen due, its place in its lane. It waits for no lock, and
-- ends in the caller's scope: a worker's or the dispatcher's.
CREATE OR ALTER PROCEDURE mailroom.line_up_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier
AS
BEGIN
  DECLARE @scope nvarchar(8) = CAST(SESSION_CONTEXT(N'mailroom.background') AS nvarchar(8)),
    @locked_id uniqueidentifier;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT @locked_id = id FROM mailroom.job WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, INDEX (job_pkey))
  WHERE id = @p_job_id AND set_aside = 1;
  UPDATE mailroom.job SET lined_up_at = SYSUTCDATETIME() WHERE id = @locked_id;
  IF @scope = N'work' EXEC mailroom.enter_open_work;
  ELSE EXEC mailroom.enter_all_workspaces;
END;
