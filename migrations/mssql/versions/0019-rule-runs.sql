-- For a job that is to do only part of its kind's work: which part, as ids with commas between.
-- A retry inherits it.
ALTER TABLE mailroom.job ADD remainder nvarchar(max) NULL;

-- The rule met its time limit. It is still due, and its next run replaces this one.
ALTER TABLE mailroom.automation_run ADD unfinished bit NOT NULL DEFAULT 0;
GO

-- Earlier releases raised no alert for such runs. Each event that has some gets a job to retry.
EXEC sys.sp_set_session_context N'mailroom.background', N'on';
UPDATE mailroom.automation_run SET unfinished = 1
WHERE status = 'failed' AND steps LIKE N'%"outcome":"failed","reason":"time_limit"}%';

INSERT INTO mailroom.job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
  correlation_id, status, attempts, max_attempts, last_error_category, remainder, finished_at)
SELECT NEWID(), r.workspace_id, k.kind, r.document_id, r.version_id, NEWID(),
  r.fact, MIN(r.correlation_id), 'needs_attention', 1, k.max_attempts,
  'rule_unfinished', STRING_AGG(LOWER(CAST(r.automation_id AS nvarchar(36))), N','),
  SYSUTCDATETIME()
FROM mailroom.automation_run r
JOIN mailroom.automation a ON a.id = r.automation_id AND a.deleted_at IS NULL
JOIN mailroom.document d ON d.id = r.document_id AND d.deleted_at IS NULL
JOIN mailroom.workspace w ON w.id = r.workspace_id AND w.deleted_at IS NULL
JOIN mailroom.job_kind k ON k.kind = 'automation'
WHERE r.unfinished = 1
GROUP BY r.workspace_id, r.document_id, r.version_id, r.fact, k.kind, k.max_attempts;

INSERT INTO mailroom.outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
SELECT event_id, workspace_id, id, kind, 'wake_up', event_type, 'done'
FROM mailroom.job WHERE remainder IS NOT NULL
UNION ALL
SELECT NEWID(), workspace_id, id, kind, 'needs_attention',
  'background_job.needs_attention', 'pending'
FROM mailroom.job WHERE remainder IS NOT NULL;
EXEC sys.sp_set_session_context N'mailroom.background', N'off';
