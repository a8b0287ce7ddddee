-- Starts more jobs from the lane of one that has just been claimed, in one statement. It takes only those
-- that claim_locked_job would start without a question, and never waits for a lock.
-- @p_job_ids is [{"id"}], or null if there were none.
CREATE OR ALTER PROCEDURE mailroom.claim_rest_of_lane
  @p_claimed_id uniqueidentifier, @p_count int, @p_lease_seconds int, @p_job_ids nvarchar(max) OUTPUT
AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @kind nvarchar(40), @low_priority bit,
    @workspace_id uniqueidentifier, @lane uniqueidentifier;
  DECLARE @rest TABLE (id uniqueidentifier PRIMARY KEY);
  SELECT @kind = kind, @low_priority = low_priority, @workspace_id = workspace_id, @lane = lane
  FROM mailroom.job WHERE id = @p_claimed_id;
  IF EXISTS (SELECT 1 FROM mailroom.workspace_limit
      WHERE workspace_id = @workspace_id AND running_jobs IS NOT NULL)
    OR EXISTS (SELECT 1 FROM mailroom.workspace WHERE id = @workspace_id AND deleted_at IS NOT NULL)
    RETURN;

  -- Found in the snapshot, then locked by their keys and checked again.
  INSERT INTO @rest (id)
  SELECT TOP (@p_count) j.id
  FROM mailroom.job due
  JOIN mailroom.job j
    WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (job_pkey)) ON j.id = due.id
  WHERE due.kind = @kind AND due.low_priority = @low_priority AND due.status = N'queued'
    AND due.workspace_id = @workspace_id AND due.lane = @lane AND due.set_aside = 0
    AND j.status = N'queued' AND j.due_at <= @now AND j.attempts = 0 AND j.unanswered = 0
    AND j.effect_started_at IS NULL AND j.reserved_until IS NULL
    AND NOT EXISTS (SELECT 1 FROM mailroom.outbox o WHERE o.id = j.event_id)
  ORDER BY due.due_at;

  UPDATE mailroom.job SET status = 'running', attempts = 1, started_at = @now, defer_reason = NULL,
    lease_token = NEWID(), lease_until = DATEADD(second, @p_lease_seconds, @now)
  WHERE id IN (SELECT id FROM @rest)
  OPTION (LOOP JOIN);
  SET @p_job_ids = (SELECT id FROM @rest FOR JSON PATH);
END;
