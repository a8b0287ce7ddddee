-- For a job that is to do only part of its kind's work: which part, as ids with commas between.
-- A retry inherits it.
ALTER TABLE job ADD COLUMN remainder text;

-- The rule met its time limit. It is still due, and its next run replaces this one.
ALTER TABLE automation_run ADD COLUMN unfinished boolean NOT NULL DEFAULT false;

-- Earlier releases raised no alert for such runs. Each event that has some gets a job to retry.
SELECT set_config('mailroom.background', 'on', true);
UPDATE automation_run SET unfinished = true
WHERE status = 'failed' AND steps LIKE '%"outcome":"failed","reason":"time_limit"}%';

INSERT INTO job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
  correlation_id, status, attempts, max_attempts, last_error_category, remainder, finished_at)
SELECT gen_random_uuid(), r.workspace_id, k.kind, r.document_id, r.version_id, gen_random_uuid(),
  r.fact, min(r.correlation_id::text)::uuid, 'needs_attention', 1, k.max_attempts,
  'rule_unfinished', string_agg(r.automation_id::text, ','), now()
FROM automation_run r
JOIN automation a ON a.id = r.automation_id AND a.deleted_at IS NULL
JOIN document d ON d.id = r.document_id AND d.deleted_at IS NULL
JOIN workspace w ON w.id = r.workspace_id AND w.deleted_at IS NULL
JOIN job_kind k ON k.kind = 'automation'
WHERE r.unfinished
GROUP BY r.workspace_id, r.document_id, r.version_id, r.fact, k.kind, k.max_attempts;

INSERT INTO outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
SELECT event_id, workspace_id, id, kind, 'wake_up', event_type, 'done'
FROM job WHERE remainder IS NOT NULL
UNION ALL
SELECT gen_random_uuid(), workspace_id, id, kind, 'needs_attention',
  'background_job.needs_attention', 'pending'
FROM job WHERE remainder IS NOT NULL;
SELECT set_config('mailroom.background', 'off', true);
