-- Removes one batch of jobs that have aged out, each with its outbox rows.
CREATE OR ALTER PROCEDURE mailroom.prune_jobs @p_days int, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @cutoff datetime2(3) = DATEADD(day, -@p_days, SYSUTCDATETIME()), @pruned int;
  DECLARE @found TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  DECLARE @locked TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  EXEC mailroom.enter_all_workspaces;

  INSERT INTO @found (id)
  SELECT TOP (@p_limit) aged.id FROM mailroom.job_kind k CROSS APPLY (
    SELECT TOP (@p_limit) p.id FROM mailroom.prunable_job p
    WHERE p.kind = k.kind AND p.finished_at < @cutoff AND p.settled_at < @cutoff
    ORDER BY p.finished_at) aged;

  BEGIN TRANSACTION;
  INSERT INTO @locked (id)
  SELECT TOP (@p_limit) j.id FROM @found f
  JOIN mailroom.job j WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (job_pkey))
    ON j.id = f.id;
  -- A retry may have committed before the lock was taken.
  DELETE l FROM @locked l WHERE NOT EXISTS (SELECT 1 FROM mailroom.prunable_job p WHERE p.id = l.id);

  DELETE j FROM @locked l JOIN mailroom.job j WITH (FORCESEEK) ON j.id = l.id;
  SET @pruned = @@ROWCOUNT;
  COMMIT;

  SELECT @pruned AS pruned;
END;
GO

GRANT EXECUTE ON mailroom.prune_jobs TO mailroom_pruner;
