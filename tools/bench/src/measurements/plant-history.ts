import type { BareDatabase } from '../contenders/bare-database';

/** The oldest documents, which a list by age reaches last. */
export const MALICIOUS = 10;

const PLANTED = `'document', 'blob', 'document_version', 'name_index', 'job', 'event'`;

/**
 * Gives the one workspace a document for each of its scan jobs, a second apart. Every name has the
 * word "invoice", and a number of its own.
 */
export async function plantHistory(
  { superuser, workspaceId }: BareDatabase,
  finished: number,
  waiting: number,
): Promise<void> {
  await superuser.transaction((query) =>
    query(`
      SET LOCAL search_path = mailroom;
      SET LOCAL work_mem = '256MB';
      SET LOCAL maintenance_work_mem = '512MB';
      -- Checking keys and keeping indexes row by row would take most of an hour.
      SET LOCAL session_replication_role = replica;
      CREATE TEMP TABLE dropped ON COMMIT DROP AS
      SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
      FROM pg_index WHERE NOT indisunique AND indrelid = ANY (ARRAY[${PLANTED}]::regclass[]);
      ${forEachDropped(`'DROP INDEX ' || name`)}

      CREATE TEMP TABLE seed ON COMMIT DROP AS
      SELECT n, md5(n::text)::uuid AS id, ordered_id() AS job_id,
        '${workspaceId}'::uuid AS w, n <= ${finished} AS done,
        now() - make_interval(secs => ${finished + waiting} - n) AS at
      FROM generate_series(1, ${finished + waiting}) n;

      INSERT INTO document (id, workspace_id, name, fields, created_at, updated_at)
      SELECT id, w, 'invoice ' || 10000000 + n, '{}', at, at FROM seed;
      INSERT INTO name_index (workspace_id, document_id, words, keys)
      SELECT workspace_id, id, name, name_keys(workspace_id, name) FROM document;
      INSERT INTO blob (id, workspace_id, document_id, size, sha256, content_type)
      SELECT id, w, id, 100000, md5('') || md5(''), 'application/pdf' FROM seed;
      INSERT INTO document_version (id, workspace_id, document_id, number, origin, blob_id, job_id,
        security_status, reason, engine_name, created_at, scanned_at)
      SELECT id, w, id, 1, 'upload', id, job_id,
        CASE WHEN n <= ${MALICIOUS} THEN 'malicious' WHEN done THEN 'clean' ELSE 'pending' END,
        CASE WHEN n <= ${MALICIOUS} THEN 'malware_found' END,
        CASE WHEN done THEN 'clamav' END, at, CASE WHEN done THEN at END FROM seed;
      INSERT INTO job (id, workspace_id, kind, document_id, version_id, event_id, event_type,
        correlation_id, status, attempts, max_attempts, due_at, created_at, finished_at, pinned)
      SELECT job_id, w, 'scan', id, id, job_id, 'document_version.scan_requested', id,
        CASE WHEN done THEN 'succeeded' ELSE 'queued' END, done::integer, 5, at, at,
        CASE WHEN done THEN at END, true FROM seed;
      INSERT INTO event (workspace_id, occurred_at, action, actor, document_id, version_id, job_id,
        kind, attempt, started_at, backlog_change)
      SELECT w, at, e.action, 'operator', id, id, job_id, 'scan', e.attempt, e.started_at, e.change
      FROM seed, LATERAL (VALUES
        ('document.uploaded', NULL, NULL, 1),
        ('job.succeeded', 1, at, -1),
        (CASE WHEN n <= ${MALICIOUS} THEN 'document_version.blocked' ELSE 'document_version.clean' END,
          NULL, at, 0)
      ) e (action, attempt, started_at, change)
      WHERE done OR e.change = 1;

      ${forEachDropped('definition')}`),
  );
  // As autovacuum and the checkpointer would have, long since.
  await superuser.query('VACUUM ANALYZE');
  await superuser.query('CHECKPOINT');
}

function forEachDropped(statement: string): string {
  return `DO $$ DECLARE s text; BEGIN
    FOR s IN SELECT ${statement} FROM dropped LOOP EXECUTE s; END LOOP;
  END $$;`;
}
