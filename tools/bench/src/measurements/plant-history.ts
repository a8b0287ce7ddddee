import { NO_LANE } from '@mailroom/job-truth';
import type { BareDatabase } from '../contenders/bare-database';

/** The oldest documents, which a list by age reaches last. */
export const MALICIOUS = 10;

const EVENTFUL_DOCUMENTS = 250;
const EVENTS_IN_A_HISTORY = 3;
const OTHER_WORKSPACES = 2000;

/**
 * Gives the one workspace a document for each of its scan jobs, a second apart. Every name has the
 * word "invoice", and a number of its own.
 */
export function plantHistory(
  database: BareDatabase,
  finished: number,
  waiting: number,
): Promise<void> {
  const { workspaceId } = database;
  return plant(
    database,
    ['document', 'blob', 'document_version', 'name_index', 'job', 'event'],
    `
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
      WHERE done OR e.change = 1`,
  );
}

/**
 * Adds scans that are due tomorrow, a third of them of low priority. Half are in the one workspace's
 * lane. Each of the rest has a lane of its own, in one of up to 2,000 other workspaces.
 */
export function plantLaterJobs(database: BareDatabase, count: number): Promise<void> {
  return plant(
    database,
    ['job'],
    `
      INSERT INTO workspace (id, name)
      SELECT md5(n::text)::uuid, 'Other' FROM generate_series(0, ${OTHER_WORKSPACES - 1}) n;
      INSERT INTO job (id, workspace_id, lane, low_priority, kind, event_id, event_type,
        correlation_id, max_attempts, due_at)
      SELECT id,
        CASE n % 2 WHEN 0 THEN '${database.workspaceId}'
          ELSE md5((n / 2 % ${OTHER_WORKSPACES})::text)::uuid END,
        CASE n % 2 WHEN 0 THEN '${NO_LANE}' ELSE id END,
        n % 3 = 0, 'scan', id, 'bare', id, 5, now() + make_interval(days => 1, secs => n)
      FROM (SELECT n, gen_random_uuid() AS id FROM generate_series(1, ${count}) n) later`,
  );
}

/** Gives the one workspace 250 scanned documents, and edits of them until it has this many events. */
export async function plantEvents(database: BareDatabase, count: number): Promise<void> {
  await plantHistory(database, EVENTFUL_DOCUMENTS, 0);
  await plant(
    database,
    ['event'],
    `
      INSERT INTO event (workspace_id, occurred_at, action, actor, document_id, backlog_change,
        trail_position)
      SELECT '${database.workspaceId}', now() - make_interval(secs => ${count} - n),
        'document.updated', 'operator', md5((1 + n % ${EVENTFUL_DOCUMENTS})::text)::uuid, 0, n
      FROM generate_series(1, ${count - EVENTS_IN_A_HISTORY * EVENTFUL_DOCUMENTS}) n`,
  );
}

/** Checking keys and keeping indexes row by row would take most of an hour. */
async function plant(
  { superuser }: BareDatabase,
  tables: string[],
  inserts: string,
): Promise<void> {
  await superuser.transaction((query) =>
    query(`
      SET LOCAL search_path = mailroom;
      SET LOCAL work_mem = '256MB';
      SET LOCAL maintenance_work_mem = '1GB';
      SET LOCAL session_replication_role = replica;
      -- No insert touches an index that is not ready, and REINDEX makes it ready again.
      UPDATE pg_index SET indisready = false, indisvalid = false
      WHERE indrelid = ANY ('{${tables.join()}}'::regclass[]);
      ${inserts};
      ${tables.map((table) => `REINDEX TABLE ${table}`).join(';')}`),
  );
  // As autovacuum and the checkpointer would have, long since.
  await superuser.query('VACUUM ANALYZE');
  await superuser.query('CHECKPOINT');
}
