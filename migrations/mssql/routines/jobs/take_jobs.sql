-- The way in for a worker that is awake: it claims the next @p_count jobs of its kind, with a row for
-- each, or one without a job if there is none. The worker keeps the turn, so replicas share no row.
-- @p_low_priority says when such jobs are tried: first (for one job), last or never. `more` says whether
-- any other job is due.
CREATE OR ALTER PROCEDURE mailroom.take_jobs
  @p_kind nvarchar(4000), @p_count int, @p_lease_seconds int, @p_after_workspace_id uniqueidentifier,
  @p_after_lane uniqueidentifier, @p_after_low_priority uniqueidentifier,
  @p_low_priority nvarchar(4000), @p_skipped nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @first_lane uniqueidentifier = '00000000-0000-0000-0000-000000000000',
    @now datetime2(7) = SYSUTCDATETIME(), @state nvarchar(16), @due int = 0, @taken int = 0,
    @expired_id uniqueidentifier, @workspace_id uniqueidentifier, @job_id uniqueidentifier,
    @outcome nvarchar(32), @lease_token uniqueidentifier, @attempt int, @wait_seconds int,
    @places int, @limit int = @p_count + 1, @left int, @rest nvarchar(max);
  DECLARE @claims TABLE (
    position int, outcome nvarchar(32), workspace_id uniqueidentifier, job_id uniqueidentifier,
    event_id uniqueidentifier, event_type nvarchar(100), lease_token uniqueidentifier, attempt int,
    correlation_id uniqueidentifier, lane uniqueidentifier, low_priority bit);
  EXEC mailroom.own_job_kind @p_kind, @state OUTPUT;
  EXEC mailroom.enter_open_work;
  BEGIN TRANSACTION;

  IF @state = 'enabled'
  BEGIN
    EXEC mailroom.places_left @p_kind, @places OUTPUT;
    EXEC mailroom.count_due_jobs @p_kind, @limit, @due OUTPUT;

    -- A job whose worker has died has waited longest.
    SELECT TOP (1) @expired_id = id, @workspace_id = workspace_id FROM mailroom.job
    WHERE kind = @p_kind AND status = N'running' AND lease_until <= @now
      AND (reserved_until IS NULL OR reserved_until <= @now)
    ORDER BY lease_until;
  END;
  IF @expired_id IS NOT NULL
  BEGIN
    -- It counts twice, since there may be another.
    SET @due += 2;
    EXEC mailroom.enter_workspace @workspace_id;
    SELECT @job_id = id FROM mailroom.job WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, INDEX (job_pkey))
    WHERE id = @expired_id AND lease_until <= @now
      AND (reserved_until IS NULL OR reserved_until <= @now);
  END;

  WHILE @taken < @p_count AND @taken < @due
  BEGIN
    -- @places only spares a claim that would be turned back: the claim is what enforces the cap.
    IF @job_id IS NULL AND (@places IS NULL OR @places > 0)
    BEGIN
      IF @p_low_priority = 'first' AND @taken = 0
        EXEC mailroom.lock_next_in_turn @p_kind, 1, @p_after_low_priority, @first_lane, @p_skipped,
          @job_id OUTPUT;
      IF @job_id IS NULL
        EXEC mailroom.lock_next_in_turn @p_kind, 0, @p_after_workspace_id, @p_after_lane, @p_skipped,
          @job_id OUTPUT;
      IF @job_id IS NULL AND @p_low_priority = 'last'
        EXEC mailroom.lock_next_in_turn @p_kind, 1, @p_after_low_priority, @first_lane, @p_skipped,
          @job_id OUTPUT;
    END;
    IF @job_id IS NULL BREAK;
    -- Only the first claim may wait for a lock, or two callers could each hold what the other needs.
    IF @taken > 0 AND EXISTS (
      SELECT 1 FROM mailroom.job j WHERE j.id = @job_id AND (j.attempts > 0 OR @places IS NOT NULL
        OR EXISTS (SELECT 1 FROM mailroom.outbox o WHERE o.id = j.event_id)
        OR EXISTS (SELECT 1 FROM mailroom.workspace_limit l
          WHERE l.workspace_id = j.workspace_id AND l.running_jobs IS NOT NULL))) BREAK;

    SELECT @lease_token = NULL, @attempt = NULL;
    EXEC mailroom.claim_locked_job @job_id, @state, @p_lease_seconds, 0, 1,
      @outcome OUTPUT, @lease_token OUTPUT, @attempt OUTPUT, @wait_seconds OUTPUT;
    SET @taken += 1;
    INSERT INTO @claims (position, outcome, workspace_id, job_id, event_id, event_type, lease_token,
      attempt, correlation_id, lane, low_priority)
    SELECT @taken, @outcome, workspace_id, id, event_id, event_type, @lease_token, @attempt,
      correlation_id, lane, low_priority
    FROM mailroom.job WHERE id = @job_id;
    IF @outcome <> 'claimed' BREAK;

    -- The turn has come round to the same lane, so no other is waiting.
    SET @left = @p_count - @taken;
    IF @left > 0 AND @taken < @due AND @places IS NULL AND EXISTS (
      SELECT 1 FROM mailroom.job WHERE id = @job_id AND low_priority = 0
        AND workspace_id = @p_after_workspace_id AND lane = @p_after_lane)
    BEGIN
      EXEC mailroom.claim_rest_of_lane @job_id, @left, @p_lease_seconds, @rest OUTPUT;
      INSERT INTO @claims (position, outcome, workspace_id, job_id, event_id, event_type, lease_token,
        attempt, correlation_id, lane, low_priority)
      SELECT @taken + COUNT(*) OVER (), 'claimed', j.workspace_id, j.id, j.event_id, j.event_type,
        j.lease_token, j.attempts, j.correlation_id, j.lane, j.low_priority
      FROM OPENJSON(@rest) WITH (id uniqueidentifier) r JOIN mailroom.job j ON j.id = r.id
      OPTION (LOOP JOIN);
      BREAK;
    END;

    SELECT @p_after_low_priority = IIF(low_priority = 1, workspace_id, @p_after_low_priority),
      @p_after_workspace_id = IIF(low_priority = 1, @p_after_workspace_id, workspace_id),
      @p_after_lane = IIF(low_priority = 1, @p_after_lane, lane)
    FROM mailroom.job WHERE id = @job_id;
    SET @job_id = NULL;
  END;

  IF @taken = 0 INSERT INTO @claims (position) VALUES (0);
  SELECT outcome, workspace_id, job_id, event_id, event_type, lease_token, attempt, correlation_id,
    lane, low_priority, CAST(IIF(@due > position, 1, 0) AS bit) AS more
  FROM @claims ORDER BY position;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.take_jobs TO mailroom_worker;
