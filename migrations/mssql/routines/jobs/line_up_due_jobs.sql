-- Lines up the 64 jobs of a kind that fell due first, and says whether that may have left some behind.
CREATE OR ALTER PROCEDURE mailroom.line_up_due_jobs @p_kind nvarchar(40), @p_behind bit OUTPUT AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @workspace_id uniqueidentifier, @job_id uniqueidentifier;
  DECLARE @jobs TABLE (id uniqueidentifier NOT NULL PRIMARY KEY, workspace_id uniqueidentifier NOT NULL);
  INSERT INTO @jobs (id, workspace_id)
  SELECT TOP (64) id, workspace_id FROM mailroom.job
  WHERE kind = @p_kind AND status = N'queued' AND set_aside = 1 AND due_at <= @now ORDER BY due_at;
  SET @p_behind = IIF(@@ROWCOUNT = 64, 1, 0);

  WHILE 1 = 1
  BEGIN
    SELECT TOP (1) @job_id = id, @workspace_id = workspace_id FROM @jobs ORDER BY id;
    IF @@ROWCOUNT = 0 BREAK;
    EXEC mailroom.line_up_job @workspace_id, @job_id;
    DELETE FROM @jobs WHERE id = @job_id;
  END;
END;
