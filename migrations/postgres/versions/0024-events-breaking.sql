-- What happened, as ids and codes. It outlives the jobs and versions that it names. No foreign key
-- leads straight to the workspace, since every transition would then share a lock on that one row.
CREATE TABLE event (
  id bigint GENERATED ALWAYS AS IDENTITY,
  workspace_id uuid NOT NULL,
  occurred_at timestamptz(3) NOT NULL DEFAULT clock_timestamp(),
  action varchar(100) NOT NULL,
  -- A caller of the API, `operator`, or an app's login.
  actor varchar(128) NOT NULL,
  -- The event that led to it.
  cause_id bigint,
  document_id uuid,
  version_id uuid,
  job_id uuid,
  kind varchar(40),
  -- Whatever else it is about: a delivery, a destination, a rule or a grant.
  subject_id uuid,
  -- The status that was reached, or an error's category.
  code varchar(64),
  reason varchar(64),
  -- The attempt that ended here.
  attempt integer,
  -- When that attempt began, or the wait for this verdict.
  started_at timestamptz(3),
  -- 1 where its job was queued, and -1 where it ended.
  backlog_change integer NOT NULL,
  PRIMARY KEY (workspace_id, occurred_at, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);
CREATE INDEX event_of_document ON event (document_id, workspace_id);
CREATE INDEX event_ageing ON event (occurred_at)
  WHERE document_id IS NULL OR action = 'document.purged';

-- A trigger, so that the rule binds the owner and every later routine too.
CREATE FUNCTION guard_event() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'An event is never changed.';
END $$;
CREATE TRIGGER guard_event BEFORE UPDATE ON event FOR EACH ROW EXECUTE FUNCTION guard_event();

ALTER TABLE event ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON event USING (
  workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
  OR (SELECT current_setting('mailroom.background', true) = 'on'
    AND pg_has_role(session_user, 'mailroom_background', 'USAGE')));

-- The event that the job answers, and so the cause of its own events.
ALTER TABLE job ADD COLUMN cause_id bigint;
-- Those of the jobs before its newest.
ALTER TABLE delivery ADD COLUMN earlier_attempts integer NOT NULL DEFAULT 0;

DROP INDEX job_finished_in_workspace, verdict_in_workspace;

SELECT set_config('mailroom.background', 'on', true);

-- What the rows still tell, in the order that it happened. They hold only a job's last attempt.
WITH history (rank, job_id, occurred_at, action, code, reason, attempt, started_at, backlog_change) AS (
  SELECT 6, j.id, j.created_at,
    CASE v.origin WHEN 'upload' THEN 'document.uploaded' WHEN 'rescan' THEN 'document.rescan_requested'
      ELSE 'job.queued' END,
    CASE WHEN j.retry_of IS NOT NULL THEN 'retry' END, NULL, CAST(NULL AS integer), CAST(NULL AS timestamptz), 1
  FROM job j LEFT JOIN document_version v ON v.id = j.version_id AND v.job_id = j.id
  UNION ALL
  SELECT 7, job_id, dispatched_at, 'job.dispatched', NULL, NULL, NULL, NULL, 0
  FROM outbox WHERE purpose = 'wake_up' AND dispatched_at IS NOT NULL
  UNION ALL
  SELECT 8, id, started_at, 'job.attempt_failed', last_error_category, NULL, attempts, started_at, 0
  FROM job WHERE status = 'queued' AND started_at IS NOT NULL
  UNION ALL
  SELECT 1, id, finished_at, CONCAT('job.', status),
    CASE WHEN status <> 'succeeded' THEN last_error_category END, NULL,
    CASE WHEN started_at IS NOT NULL THEN attempts END, started_at, -1
  FROM job WHERE finished_at IS NOT NULL
  UNION ALL
  SELECT 2, job_id, scanned_at,
    CASE security_status WHEN 'clean' THEN 'document_version.clean' ELSE 'document_version.blocked' END,
    security_status, reason, NULL, created_at, 0
  FROM document_version WHERE scanned_at IS NOT NULL
  UNION ALL
  SELECT 3, id, resolved_at, 'job.resolved', NULL, NULL, NULL, NULL, 0
  FROM job WHERE status = 'needs_attention' AND resolved_at IS NOT NULL
), told (rank, workspace_id, document_id, version_id, job_id, kind, occurred_at, action, code, reason,
  attempt, started_at, backlog_change) AS (
  SELECT h.rank, j.workspace_id, j.document_id, j.version_id, j.id, j.kind, h.occurred_at, h.action,
    h.code, h.reason, h.attempt, h.started_at, h.backlog_change
  FROM history h JOIN job j ON j.id = h.job_id
  UNION ALL
  SELECT f.rank, v.workspace_id, v.document_id, v.id, NULL, o.kind, o.created_at,
    COALESCE(f.action, CONCAT('output.', o.kind)), NULL, NULL, NULL, NULL, 0
  FROM job_output o
  JOIN document_version v ON v.document_id = o.document_id AND v.blob_id = o.blob_id
  JOIN (VALUES (4, NULL), (5, 'document_version.text_extracted')) f (rank, action)
    ON f.action IS NULL OR o.page_count IS NOT NULL
  WHERE o.skip_reason IS NULL AND NOT o.while_blocked AND v.security_status = 'clean'
  UNION ALL
  SELECT 0, workspace_id, id, NULL, NULL, NULL, deleted_at, 'document.deleted', NULL, NULL, NULL, NULL, 0
  FROM document WHERE deleted_at IS NOT NULL
  UNION ALL
  SELECT 9, d.workspace_id, d.id, NULL, NULL, NULL,
    COALESCE((SELECT MAX(j.finished_at) FROM job j WHERE j.document_id = d.id), d.deleted_at),
    'document.purged', NULL, NULL, NULL, NULL, 0
  FROM document d WHERE d.deleted_at IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM document_version v WHERE v.document_id = d.id)
)
INSERT INTO event (workspace_id, document_id, version_id, job_id, kind, occurred_at, action, code,
  reason, attempt, started_at, backlog_change, actor)
SELECT workspace_id, document_id, version_id, job_id, kind, occurred_at, action, code, reason,
  attempt, started_at, backlog_change, 'migration'
FROM told ORDER BY occurred_at, rank;

UPDATE job j SET cause_id = (
  SELECT min(e.id) FROM event e
  WHERE e.document_id = j.document_id
    AND (e.job_id = j.id OR (e.action = j.event_type AND e.version_id = j.version_id)))
WHERE j.status <> 'succeeded';

WITH RECURSIVE earlier (delivery_id, retry_of, attempts) AS (
  SELECT d.id, j.retry_of, 0 FROM delivery d JOIN job j ON j.id = d.job_id WHERE j.retry_of IS NOT NULL
  UNION ALL
  SELECT e.delivery_id, j.retry_of, j.attempts FROM earlier e JOIN job j ON j.id = e.retry_of)
UPDATE delivery d SET earlier_attempts = spent.attempts
FROM (SELECT delivery_id, sum(attempts) AS attempts FROM earlier GROUP BY delivery_id) spent
WHERE spent.delivery_id = d.id;

SELECT set_config('mailroom.background', 'off', true);
