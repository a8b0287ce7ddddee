-- Locks the oldest due job of the first lane after the given one, going round once. It passes over the
-- workspaces and lanes in @p_skipped, and those at their cap. Each lane costs a few index probes,
-- however many jobs it has, and one with none due costs nothing. @p_job_id stays null if there is no
-- such job.
CREATE OR ALTER PROCEDURE mailroom.lock_next_in_turn
  @p_kind nvarchar(40), @p_low_priority bit, @p_after_workspace_id uniqueidentifier,
  @p_after_lane uniqueidentifier, @p_skipped nvarchar(max), @p_job_id uniqueidentifier OUTPUT
AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @workspace_id uniqueidentifier = @p_after_workspace_id,
    @lane uniqueidentifier = @p_after_lane, @found bit, @lapped bit = 0, @cap int, @fits bit, @behind bit;
  EXEC mailroom.enter_open_work;
  EXEC mailroom.line_up_due_jobs @p_kind, @behind OUTPUT;

  WHILE @p_job_id IS NULL
  BEGIN
    EXEC mailroom.enter_open_work;
    IF @behind = 1 EXEC mailroom.line_up_next_in_turn @p_kind, @p_low_priority, @workspace_id, @lane;
    SET @found = 0;
    SELECT TOP (1) @workspace_id = workspace_id, @lane = lane, @found = 1 FROM mailroom.job
    WHERE kind = @p_kind AND set_aside = 0 AND low_priority = @p_low_priority AND status = N'queued'
      AND (workspace_id > @workspace_id OR (workspace_id = @workspace_id AND lane > @lane))
    ORDER BY workspace_id, lane, due_at;

    IF @found = 0 AND @lapped = 0
    BEGIN
      SET @workspace_id = '00000000-0000-0000-0000-000000000000';
      SELECT @lane = @workspace_id, @lapped = 1;
      CONTINUE;
    END;
    IF @found = 0 OR (@lapped = 1 AND (@workspace_id > @p_after_workspace_id
      OR (@workspace_id = @p_after_workspace_id AND @lane > @p_after_lane))) RETURN;
    IF EXISTS (SELECT 1 FROM OPENJSON(@p_skipped) WITH (id uniqueidentifier '$') s
      WHERE s.id IN (@workspace_id, @lane)) CONTINUE;

    EXEC mailroom.enter_workspace @workspace_id;
    SELECT @fits = 1,
      @cap = (SELECT running_jobs FROM mailroom.workspace_limit WHERE workspace_id = @workspace_id);
    IF @cap IS NOT NULL
      EXEC mailroom.fits_cap @workspace_id, @p_kind, @p_low_priority, @cap, @fits OUTPUT;
    IF @fits = 0 CONTINUE;

    -- Found in the snapshot, then locked by its key and checked again.
    SELECT TOP (1) @p_job_id = j.id
    FROM mailroom.job due
    JOIN mailroom.job j
      WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (job_pkey)) ON j.id = due.id
    WHERE due.kind = @p_kind AND due.low_priority = @p_low_priority AND due.status = N'queued'
      AND due.workspace_id = @workspace_id AND due.lane = @lane AND due.set_aside = 0
      AND j.status = N'queued' AND j.due_at <= @now
      AND (j.reserved_until IS NULL OR j.reserved_until <= @now)
    ORDER BY due.due_at;
  END;
END;
