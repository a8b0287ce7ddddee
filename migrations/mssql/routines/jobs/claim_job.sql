-- The way in by a queue message, which only names a job.
CREATE OR ALTER PROCEDURE mailroom.claim_job
  @p_kind nvarchar(4000), @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier,
  @p_event_id uniqueidentifier, @p_event_type nvarchar(4000), @p_lease_seconds int, @p_alone bit,
  @p_has_room bit
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @lease_token uniqueidentifier, @attempt int,
    @correlation_id uniqueidentifier, @wait_seconds int, @lane uniqueidentifier, @low_priority bit,
    @state nvarchar(16);
  EXEC mailroom.own_job_kind @p_kind, @state OUTPUT;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_job @p_workspace_id, @p_job_id;

  SELECT @correlation_id = correlation_id, @lane = lane, @low_priority = low_priority
  FROM mailroom.job
  WHERE id = @p_job_id AND kind = @p_kind AND event_id = @p_event_id
    AND event_type = @p_event_type COLLATE Latin1_General_100_BIN2;

  -- A deleted workspace's jobs are erased while their messages may still be on the queue.
  IF NOT EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id) AND EXISTS (
    SELECT 1 FROM mailroom.workspace_summary WHERE id = @p_workspace_id AND state = 'deleted')
    SELECT @correlation_id = @p_job_id, @outcome = 'finished';

  ELSE IF @correlation_id IS NULL
    SET @outcome = 'poison';

  ELSE
  BEGIN
    EXEC mailroom.note_dispatch @p_event_id;
    EXEC mailroom.claim_locked_job @p_job_id, @state, @p_lease_seconds, @p_alone, @p_has_room,
      @outcome OUTPUT, @lease_token OUTPUT, @attempt OUTPUT, @wait_seconds OUTPUT;
  END;

  COMMIT;
  SELECT @outcome AS outcome, @lease_token AS lease_token, @attempt AS attempt,
    @correlation_id AS correlation_id, @wait_seconds AS wait_seconds, @lane AS lane,
    @low_priority AS low_priority;
END;
GO

GRANT EXECUTE ON mailroom.claim_job TO mailroom_worker;
