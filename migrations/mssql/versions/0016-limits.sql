-- Running apps lock a document first. So does this migration, or it could deadlock with them.
DECLARE @locked uniqueidentifier;
SELECT TOP (1) @locked = id FROM mailroom.document WITH (TABLOCKX, HOLDLOCK);

-- True for the wake-up of a rescan, a backfill, or a job that follows from either.
ALTER TABLE mailroom.outbox ADD yields bit NOT NULL DEFAULT 0;

-- Work that yields has turns of its own, or it would make other work skip a workspace.
ALTER TABLE mailroom.dispatch_turn
  ADD last_yielding uniqueidentifier NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000';
GO

DROP INDEX outbox_backlog ON mailroom.outbox;
CREATE INDEX outbox_backlog ON mailroom.outbox (kind, yields, workspace_id, due_at) INCLUDE (status)
  WHERE status = N'waiting';
DROP INDEX outbox_in_flight ON mailroom.outbox;
CREATE INDEX outbox_in_flight ON mailroom.outbox (kind, due_at)
  INCLUDE (workspace_id, status, purpose, yields) WHERE status IN (N'pending', N'dispatched');

-- Without these, a list of the few that ended badly would read through all that ended well.
CREATE INDEX version_blocked ON mailroom.document_version (workspace_id, security_status)
  WHERE security_status IN (N'malicious', N'unscannable');
CREATE INDEX job_ended_badly ON mailroom.job (workspace_id, status, created_at, id)
  WHERE status IN (N'needs_attention', N'cancelled');

-- A null leaves running jobs uncapped, and any other limit at the API's default.
CREATE TABLE mailroom.workspace_limit (
  workspace_id uniqueidentifier NOT NULL CONSTRAINT workspace_limit_pkey PRIMARY KEY,
  running_jobs int NULL CHECK (running_jobs > 0),
  uploads_per_minute int NULL CHECK (uploads_per_minute > 0),
  stored_bytes bigint NULL CHECK (stored_bytes > 0),
  backlog int NULL CHECK (backlog > 0),
  CONSTRAINT workspace_limit_workspace FOREIGN KEY (workspace_id) REFERENCES mailroom.workspace (id)
);

-- Each upload moves paid_until on by its share of a minute, and it may run a minute ahead.
CREATE TABLE mailroom.upload_rate (
  workspace_id uniqueidentifier NOT NULL CONSTRAINT upload_rate_pkey PRIMARY KEY,
  paid_until datetime2(7) NOT NULL,
  CONSTRAINT upload_rate_workspace FOREIGN KEY (workspace_id) REFERENCES mailroom.workspace (id)
);

-- A workspace stores the sum of its rows. With one row, its uploads would commit one at a time.
CREATE TABLE mailroom.stored_total (
  workspace_id uniqueidentifier NOT NULL,
  part int NOT NULL,
  bytes bigint NOT NULL,
  CONSTRAINT stored_total_pkey PRIMARY KEY (workspace_id, part),
  CONSTRAINT stored_total_workspace FOREIGN KEY (workspace_id) REFERENCES mailroom.workspace (id)
);
GO

-- A trigger, so that an upload which is under way during this migration is counted exactly once.
CREATE TRIGGER mailroom.count_stored_bytes ON mailroom.blob AFTER INSERT, DELETE AS
BEGIN
  SET NOCOUNT ON;
  DECLARE @part int = @@SPID % 32;
  DECLARE @changes TABLE (workspace_id uniqueidentifier NOT NULL PRIMARY KEY, bytes bigint NOT NULL);
  INSERT INTO @changes (workspace_id, bytes)
  SELECT c.workspace_id, SUM(c.bytes)
  FROM (SELECT workspace_id, size AS bytes FROM inserted
    UNION ALL SELECT workspace_id, -size FROM deleted) c
  GROUP BY c.workspace_id;

  INSERT INTO mailroom.stored_total (workspace_id, part, bytes)
  SELECT c.workspace_id, @part, 0 FROM @changes c
  WHERE NOT EXISTS (
    SELECT 1 FROM mailroom.stored_total t WITH (UPDLOCK, SERIALIZABLE)
    WHERE t.workspace_id = c.workspace_id AND t.part = @part);
  UPDATE t SET bytes = t.bytes + c.bytes
  FROM @changes c JOIN mailroom.stored_total t ON t.workspace_id = c.workspace_id AND t.part = @part;
END;
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';
INSERT INTO mailroom.stored_total (workspace_id, part, bytes)
SELECT workspace_id, 0, SUM(size) FROM mailroom.blob GROUP BY workspace_id;
EXEC sys.sp_set_session_context N'mailroom.background', N'off';
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.workspace_limit,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.workspace_limit,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.upload_rate,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.upload_rate,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.stored_total,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.stored_total;
