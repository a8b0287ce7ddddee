-- Has lost wake-ups sent again. It changes no job, so at worst it causes a duplicate message.
-- @p_depths is [{"kind", "depth"}] for the queues that answered.
CREATE OR ALTER PROCEDURE mailroom.redispatch_jobs
  @p_grace_seconds int, @p_depths nvarchar(max), @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @redispatched int = 0;
  DECLARE @cutoff datetime2(7) = DATEADD(second, -@p_grace_seconds, @now);
  DECLARE @lost TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  EXEC mailroom.enter_all_workspaces;
  BEGIN TRANSACTION;

  -- The job's lock keeps two replicas from both inserting its row.
  INSERT INTO @lost (id)
  SELECT TOP (@p_limit) locked.id
  FROM mailroom.job j
  JOIN mailroom.job locked
    WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (job_pkey)) ON locked.id = j.id
  WHERE (j.status = N'queued' OR (j.status = N'running' AND j.lease_until < @cutoff))
    AND NOT EXISTS (SELECT 1 FROM mailroom.outbox w WHERE w.id = j.event_id AND w.status <> N'done');

  -- No wake-up is on its way. It joins the backlog, so that the window holds.
  UPDATE o SET status = 'waiting', due_at = j.due_at, sends = 0, failures = 0
  FROM @lost l JOIN mailroom.job j ON j.id = l.id
  JOIN mailroom.outbox o WITH (FORCESEEK) ON o.id = j.event_id
  WHERE o.status = N'done';
  SET @redispatched = @@ROWCOUNT;

  INSERT INTO mailroom.outbox (id, workspace_id, job_id, kind, purpose, event_type, status, due_at)
  SELECT j.event_id, j.workspace_id, j.id, j.kind, 'wake_up', j.event_type, 'waiting', j.due_at
  FROM @lost l JOIN mailroom.job j ON j.id = l.id
  WHERE NOT EXISTS (SELECT 1 FROM mailroom.outbox w WHERE w.id = j.event_id);
  SET @redispatched = @redispatched + @@ROWCOUNT;

  -- A queue that holds as many messages as were sent has lost none, and more would only pile up.
  UPDATE TOP (@p_limit) o SET due_at = @now
  FROM mailroom.outbox late
  JOIN mailroom.job_kind k ON k.kind = late.kind AND k.state = N'enabled'
  JOIN mailroom.outbox o
    WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (outbox_pkey)) ON o.id = late.id
  WHERE late.status = N'dispatched' AND late.dispatched_at < @cutoff
    AND o.status = N'dispatched' AND o.dispatched_at < @cutoff AND o.due_at > @now
    AND NOT EXISTS (
      SELECT 1 FROM OPENJSON(@p_depths) WITH (kind nvarchar(40) '$.kind', depth int '$.depth') q
      WHERE q.kind = k.kind AND q.depth >= (SELECT COUNT(*) FROM mailroom.outbox sent
        WHERE sent.kind = k.kind AND sent.status = N'dispatched'));
  SET @redispatched = @redispatched + @@ROWCOUNT;
  COMMIT;

  SELECT @redispatched AS redispatched;
END;
GO

GRANT EXECUTE ON mailroom.redispatch_jobs TO mailroom_repairer;
