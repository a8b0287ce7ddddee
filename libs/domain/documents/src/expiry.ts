import { defineRoutine, type Database } from '@mailroom/database';
import {
  DependencyUnavailable,
  logUnlessOutage,
  pause,
  untilTick,
  type Log,
} from '@mailroom/runtime';

const LOOK_EVERY_MS = 5000;
const DOCUMENTS_PER_LOOK = 200;

export const expiryRoutines = {
  find: defineRoutine(
    'find_expired_documents',
    { limit: 'integer' },
    { workspaceId: 'uuid', documentId: 'uuid' },
  ),
  expire: defineRoutine(
    'expire_document',
    { workspaceId: 'uuid', documentId: 'uuid' },
    { expired: 'boolean' },
  ),
};

/** Deletes the next expired documents, each in a transaction of its own, and counts them. */
export async function deleteExpired(
  database: Database,
  log: Log,
  stop?: AbortSignal,
): Promise<number> {
  let deleted = 0;
  for (const key of await database.call(expiryRoutines.find, { limit: DOCUMENTS_PER_LOOK })) {
    if (stop?.aborted) break;
    try {
      if (!(await database.callOne(expiryRoutines.expire, key)).expired) continue;
      deleted += 1;
      log.info(key, 'document expired');
    } catch (error) {
      if (error instanceof DependencyUnavailable) throw error;
      // It must not hold up those behind it.
      log.error({ ...key, error }, 'could not delete an expired document');
    }
  }
  return deleted;
}

/** Runs in the dispatcher, which is awake when purge-worker is scaled to zero. */
export async function keepDeletingExpired(
  database: Database,
  log: Log,
  stop: AbortSignal,
): Promise<void> {
  while (!stop.aborted) {
    const deleted = await deleteExpired(database, log, stop).catch(
      logUnlessOutage(log, 'could not look for expired documents'),
    );
    if (!deleted) await pause(untilTick(LOOK_EVERY_MS), stop);
  }
}
