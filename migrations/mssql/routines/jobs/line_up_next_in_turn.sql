-- While more jobs have fallen due than one call lines up, this lines up the one whose turn is next, so
-- that one lane's crowd delays no other. It passes over jobs that are not due, so it is for then alone.
CREATE OR ALTER PROCEDURE mailroom.line_up_next_in_turn
  @p_kind nvarchar(40), @p_low_priority bit, @p_after_workspace_id uniqueidentifier,
  @p_after_lane uniqueidentifier
AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @workspace_id uniqueidentifier, @job_id uniqueidentifier;
  SELECT TOP (1) @workspace_id = workspace_id, @job_id = id FROM mailroom.job
  WHERE kind = @p_kind AND set_aside = 1 AND low_priority = @p_low_priority AND status = N'queued'
    AND due_at <= @now AND (workspace_id > @p_after_workspace_id
      OR (workspace_id = @p_after_workspace_id AND lane > @p_after_lane))
  ORDER BY workspace_id, lane, due_at;
  IF @job_id IS NOT NULL EXEC mailroom.line_up_job @workspace_id, @job_id;
END;
