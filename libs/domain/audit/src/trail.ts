import type { Database, Page, PageRequest } from '@mailroom/database';
import { logUnlessOutage, pause, uuidOf, type Log } from '@mailroom/runtime';
import { actorOf, type Actor } from './actor';
import { auditRoutines, type TrailRow } from './routines';

const BATCH = 2000;
const ADVANCE_EVERY_MS = 30_000;

export interface TrailQuery {
  workspaceId: string;
  documentId: string | null;
  action: string | null;
  since: Date | null;
  until: Date | null;
  oldestFirst: boolean;
}

export interface AuditEvent {
  /** Where it stands in the trail. */
  place: number;
  id: string;
  at: Date;
  action: string;
  documentId: string | null;
  version: number | null;
  targetId: string | null;
  code: string | null;
  detail: string | null;
  actor: Actor;
}

/** A page of the trail, which holds every event that committed before this call. */
export async function readTrail(
  database: Database,
  query: TrailQuery,
  { limit, after }: PageRequest<number>,
): Promise<Page<AuditEvent>> {
  const { workspaceId, since, oldestFirst } = query;
  await drain(() => database.callOne(auditRoutines.advance, { workspaceId, limit: BATCH }));

  // No event's place is before its time in microseconds, so `since` also says where to start.
  const start = since ? since.getTime() * 1000 - 1 : 0;
  const rows = await database.call(auditRoutines.read, {
    ...query,
    above: oldestFirst ? Math.max(start, after ?? 0) : start,
    below: oldestFirst ? null : (after ?? null),
    limit: limit + 1,
  });
  return {
    rows: rows.slice(0, limit).map((row) => eventOf(workspaceId, row)),
    more: rows.length > limit,
  };
}

/** Runs in the dispatcher, and does ahead of time what each trail's next reader would have to. */
export async function keepAdvancingTrails(
  database: Database,
  log: Log,
  stop: AbortSignal,
): Promise<void> {
  while (!stop.aborted) {
    await drain(() => database.callOne(auditRoutines.advanceAll, { limit: BATCH }), stop).catch(
      logUnlessOutage(log, 'could not advance the audit trails'),
    );
    await pause(ADVANCE_EVERY_MS, stop);
  }
}

async function drain(
  batch: () => Promise<{ numbered: number }>,
  signal?: AbortSignal,
): Promise<void> {
  while (!signal?.aborted) {
    if ((await batch()).numbered < BATCH) return;
  }
}

function eventOf(workspaceId: string, row: TrailRow): AuditEvent {
  const { place, occurredAt: at, action, documentId, version, code } = row;
  return {
    place,
    // The table's own ids would tell how busy other workspaces are, and a restore draws them again.
    id: uuidOf(`${workspaceId} ${at.getTime()} ${row.eventId}`),
    at,
    action,
    documentId,
    version,
    targetId: row.subjectId,
    code,
    detail: row.reason,
    actor: actorOf(row),
  };
}
