-- Has lost wake-ups sent again. It changes no job, so at worst it causes a duplicate message.
-- @p_depths is [{"kind", "depth"}] for the queues that answered.
CREATE OR ALTER PROCEDURE mailroom.redispatch_jobs
  @p_grace_seconds int, @p_depths nvarchar(max), @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME(), @redispatched int;
  DECLARE @cutoff datetime2(7) = DATEADD(second, -@p_grace_seconds, @now);
  EXEC mailroom.enter_all_workspaces;
  BEGIN TRANSACTION;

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
  SET @redispatched = @@ROWCOUNT;
  COMMIT;

  SELECT @redispatched AS redispatched;
END;
GO

GRANT EXECUTE ON mailroom.redispatch_jobs TO mailroom_repairer;
