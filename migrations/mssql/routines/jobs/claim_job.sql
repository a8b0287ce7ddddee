-- The claim order. A message only names a job; everything is decided from the locked row.
CREATE OR ALTER PROCEDURE mailroom.claim_job
  @p_kind nvarchar(4000), @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier,
  @p_event_id uniqueidentifier, @p_event_type nvarchar(4000), @p_lease_seconds int, @p_alone bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @lease_token uniqueidentifier, @attempt int,
    @correlation_id uniqueidentifier, @wait_seconds int, @state nvarchar(16), @now datetime2(7),
    @status nvarchar(16), @attempts int, @max_attempts int, @due_at datetime2(7),
    @lease_until datetime2(7), @unanswered bit, @effect_started_at datetime2(3), @is_free bit,
    @deleted bit, @at_cap bit;
  EXEC mailroom.own_job_kind @p_kind, @state OUTPUT;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_job @p_workspace_id, @p_job_id;
  EXEC mailroom.is_at_cap @p_workspace_id, @p_kind, @at_cap OUTPUT;
  SET @now = SYSUTCDATETIME();
  SET @deleted = IIF(EXISTS (
    SELECT 1 FROM mailroom.workspace_summary WHERE id = @p_workspace_id AND state = 'deleted'), 1, 0);

  SELECT @correlation_id = correlation_id, @status = status, @attempts = attempts,
    @max_attempts = max_attempts, @due_at = due_at, @lease_until = lease_until,
    @unanswered = unanswered, @effect_started_at = effect_started_at
  FROM mailroom.job
  WHERE id = @p_job_id AND kind = @p_kind AND event_id = @p_event_id
    AND event_type = @p_event_type COLLATE Latin1_General_100_BIN2;

  -- A deleted workspace's jobs are erased while their messages may still be on the queue.
  IF @deleted = 1 AND NOT EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id)
    SELECT @correlation_id = @p_job_id, @outcome = 'finished';

  ELSE IF @status IS NULL
    SET @outcome = 'poison';

  ELSE IF @status NOT IN ('queued', 'running')
  BEGIN
    EXEC mailroom.close_wake_up @p_job_id;
    SET @outcome = 'finished';
  END

  ELSE IF @deleted = 1 AND @p_event_type <> 'workspace.deleted'
  BEGIN
    EXEC mailroom.abandon_job @p_job_id, 'cancelled';
    SET @outcome = 'finished';
  END

  ELSE IF @lease_until > @now
  BEGIN
    SET @wait_seconds = CEILING(DATEDIFF_BIG(microsecond, @now, @lease_until) / 1e6);
    SET @outcome = 'leased_elsewhere';
  END

  ELSE IF @due_at > @now OR @state <> 'enabled' OR @at_cap = 1
  BEGIN
    EXEC mailroom.note_expired_lease @p_job_id;
    EXEC mailroom.requeue_job @p_job_id;
    SET @outcome = 'not_now';
  END

  ELSE IF @attempts >= @max_attempts OR @effect_started_at IS NOT NULL
  BEGIN
    EXEC mailroom.note_expired_lease @p_job_id;
    EXEC mailroom.give_up_job @p_job_id;
    SET @outcome = 'given_up';
  END

  ELSE IF (@status = 'running' OR @unanswered = 1) AND COALESCE(@p_alone, 0) = 0
    SET @outcome = 'run_alone';

  ELSE
    EXEC mailroom.take_sole_lease @p_workspace_id, @p_job_id, @p_kind, @is_free OUTPUT;

  IF @is_free = 0
  BEGIN
    EXEC mailroom.note_expired_lease @p_job_id;
    UPDATE mailroom.job SET due_at = DATEADD(second, 1, @now) WHERE id = @p_job_id;
    EXEC mailroom.requeue_job @p_job_id;
    SET @outcome = 'not_now';
  END

  ELSE IF @is_free = 1
  BEGIN
    EXEC mailroom.note_expired_lease @p_job_id;
    SELECT @lease_token = NEWID(), @attempt = @attempts + 1;
    UPDATE mailroom.job SET status = 'running', attempts = @attempt, started_at = @now,
      lease_token = @lease_token, lease_until = DATEADD(second, @p_lease_seconds, @now)
    WHERE id = @p_job_id;
    EXEC mailroom.close_wake_up @p_job_id;
    SET @outcome = 'claimed';
  END;

  COMMIT;
  SELECT @outcome AS outcome, @lease_token AS lease_token, @attempt AS attempt,
    @correlation_id AS correlation_id, @wait_seconds AS wait_seconds;
END;
GO

GRANT EXECUTE ON mailroom.claim_job TO mailroom_worker;
