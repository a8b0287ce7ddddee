-- What happened, as ids and codes. It outlives the jobs and versions that it names. No foreign key
-- leads straight to the workspace, since every transition would then share a lock on that one row.
CREATE TABLE mailroom.event (
  id bigint IDENTITY NOT NULL,
  workspace_id uniqueidentifier NOT NULL,
  occurred_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  action nvarchar(100) NOT NULL,
  -- A caller of the API, `operator`, or an app's login.
  actor nvarchar(128) NOT NULL,
  -- The event that led to it.
  cause_id bigint NULL,
  document_id uniqueidentifier NULL,
  version_id uniqueidentifier NULL,
  job_id uniqueidentifier NULL,
  kind nvarchar(40) NULL,
  -- Whatever else it is about: a delivery, a destination, a rule or a grant.
  subject_id uniqueidentifier NULL,
  -- The status that was reached, or an error's category.
  code nvarchar(64) NULL,
  reason nvarchar(64) NULL,
  -- The attempt that ended here.
  attempt int NULL,
  -- When that attempt began, or the wait for this verdict.
  started_at datetime2(3) NULL,
  -- 1 where its job was queued, and -1 where it ended.
  backlog_change int NOT NULL,
  CONSTRAINT event_pkey PRIMARY KEY (workspace_id, occurred_at, id),
  CONSTRAINT event_document FOREIGN KEY (workspace_id, document_id)
    REFERENCES mailroom.document (workspace_id, id)
);
CREATE INDEX event_of_document ON mailroom.event (document_id, workspace_id);
-- A filter can have no OR.
CREATE INDEX event_ageing ON mailroom.event (occurred_at) INCLUDE (document_id)
  WHERE document_id IS NULL;
CREATE INDEX event_of_purge ON mailroom.event (occurred_at) INCLUDE (document_id, action)
  WHERE action = N'document.purged';
GO

-- A trigger, so that the rule binds the owner and every later routine too.
CREATE TRIGGER mailroom.guard_event ON mailroom.event AFTER UPDATE AS
BEGIN
  SET NOCOUNT ON;
  IF EXISTS (SELECT 1 FROM deleted) THROW 50000, 'An event is never changed.', 1;
END;
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.event,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.event;

-- The event that the job answers, and so the cause of its own events.
ALTER TABLE mailroom.job ADD cause_id bigint NULL;
-- Those of the jobs before its newest.
ALTER TABLE mailroom.delivery ADD earlier_attempts int NOT NULL DEFAULT 0;

DROP INDEX job_finished_in_workspace ON mailroom.job;
DROP INDEX verdict_in_workspace ON mailroom.document_version;
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';

-- What the rows still tell, in the order that it happened. They hold only a job's last attempt.
WITH history (rank, job_id, occurred_at, action, code, reason, attempt, started_at, backlog_change) AS (
  SELECT 6, j.id, j.created_at,
    CASE v.origin WHEN 'upload' THEN 'document.uploaded' WHEN 'rescan' THEN 'document.rescan_requested'
      ELSE 'job.queued' END,
    CASE WHEN j.retry_of IS NOT NULL THEN 'retry' END, CAST(NULL AS nvarchar(64)),
    CAST(NULL AS int), CAST(NULL AS datetime2(3)), 1
  FROM mailroom.job j LEFT JOIN mailroom.document_version v ON v.id = j.version_id AND v.job_id = j.id
  UNION ALL
  SELECT 7, job_id, dispatched_at, 'job.dispatched', NULL, NULL, NULL, NULL, 0
  FROM mailroom.outbox WHERE purpose = 'wake_up' AND dispatched_at IS NOT NULL
  UNION ALL
  SELECT 8, id, started_at, 'job.attempt_failed', last_error_category, NULL, attempts, started_at, 0
  FROM mailroom.job WHERE status = 'queued' AND started_at IS NOT NULL
  UNION ALL
  SELECT 1, id, finished_at, CONCAT('job.', status),
    CASE WHEN status <> 'succeeded' THEN last_error_category END, NULL,
    CASE WHEN started_at IS NOT NULL THEN attempts END, started_at, -1
  FROM mailroom.job WHERE finished_at IS NOT NULL
  UNION ALL
  SELECT 2, job_id, scanned_at,
    CASE security_status WHEN 'clean' THEN 'document_version.clean' ELSE 'document_version.blocked' END,
    security_status, reason, NULL, created_at, 0
  FROM mailroom.document_version WHERE scanned_at IS NOT NULL
  UNION ALL
  SELECT 3, id, resolved_at, 'job.resolved', NULL, NULL, NULL, NULL, 0
  FROM mailroom.job WHERE status = 'needs_attention' AND resolved_at IS NOT NULL
), told (rank, workspace_id, document_id, version_id, job_id, kind, occurred_at, action, code, reason,
  attempt, started_at, backlog_change) AS (
  SELECT h.rank, j.workspace_id, j.document_id, j.version_id, j.id, j.kind, h.occurred_at, h.action,
    h.code, h.reason, h.attempt, h.started_at, h.backlog_change
  FROM history h JOIN mailroom.job j ON j.id = h.job_id
  UNION ALL
  SELECT f.rank, v.workspace_id, v.document_id, v.id, NULL, o.kind, o.created_at,
    COALESCE(f.action, CONCAT('output.', o.kind)), NULL, NULL, NULL, NULL, 0
  FROM mailroom.job_output o
  JOIN mailroom.document_version v ON v.document_id = o.document_id AND v.blob_id = o.blob_id
  JOIN (VALUES (4, NULL), (5, 'document_version.text_extracted')) f (rank, action)
    ON f.action IS NULL OR o.page_count IS NOT NULL
  WHERE o.skip_reason IS NULL AND o.while_blocked = 0 AND v.security_status = 'clean'
  UNION ALL
  SELECT 0, workspace_id, id, NULL, NULL, NULL, deleted_at, 'document.deleted', NULL, NULL, NULL, NULL, 0
  FROM mailroom.document WHERE deleted_at IS NOT NULL
  UNION ALL
  SELECT 9, d.workspace_id, d.id, NULL, NULL, NULL,
    COALESCE((SELECT MAX(j.finished_at) FROM mailroom.job j WHERE j.document_id = d.id), d.deleted_at),
    'document.purged', NULL, NULL, NULL, NULL, 0
  FROM mailroom.document d WHERE d.deleted_at IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM mailroom.document_version v WHERE v.document_id = d.id)
)
INSERT INTO mailroom.event (workspace_id, document_id, version_id, job_id, kind, occurred_at, action, code,
  reason, attempt, started_at, backlog_change, actor)
SELECT workspace_id, document_id, version_id, job_id, kind, occurred_at, action, code, reason,
  attempt, started_at, backlog_change, 'migration'
FROM told ORDER BY occurred_at, rank;

UPDATE j SET cause_id = (
  SELECT MIN(e.id) FROM mailroom.event e
  WHERE e.document_id = j.document_id
    AND (e.job_id = j.id OR (e.action = j.event_type AND e.version_id = j.version_id)))
FROM mailroom.job j WHERE j.status <> 'succeeded';

WITH earlier (delivery_id, retry_of, attempts) AS (
  SELECT d.id, j.retry_of, 0 FROM mailroom.delivery d JOIN mailroom.job j ON j.id = d.job_id
  WHERE j.retry_of IS NOT NULL
  UNION ALL
  SELECT e.delivery_id, j.retry_of, j.attempts FROM earlier e JOIN mailroom.job j ON j.id = e.retry_of)
UPDATE d SET earlier_attempts = spent.attempts
FROM mailroom.delivery d
JOIN (SELECT delivery_id, SUM(attempts) AS attempts FROM earlier GROUP BY delivery_id) spent
  ON spent.delivery_id = d.id
OPTION (MAXRECURSION 0);

EXEC sys.sp_set_session_context N'mailroom.background', N'off';
