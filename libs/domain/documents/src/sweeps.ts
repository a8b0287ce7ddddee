import { defineRoutine, type Database } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';
import { logUnlessOutage, pause, untilTick, type Log } from '@mailroom/runtime';

/** The event of a `purge` job that deletes a workspace's discarded blobs: a sweep. */
export const BLOBS_DISCARDED = 'blobs.discarded';

const SCHEDULE_EVERY_MS = 2000;

export const sweepRoutines = {
  schedule: defineRoutine('schedule_sweeps', {}, {}),
  begin: defineRoutine(
    'begin_sweep',
    { ...LEASE_KEY, limit: 'integer' },
    { container: 'text', blobId: 'uuid' },
  ),
  finish: defineRoutine('finish_sweep', { ...LEASE_KEY, blobs: 'json' }, { held: 'boolean' }),
};

/** Runs in the dispatcher, which is awake when purge-worker is scaled to zero. */
export async function keepSchedulingSweeps(
  database: Database,
  log: Log,
  stop: AbortSignal,
): Promise<void> {
  while (!stop.aborted) {
    await database
      .call(sweepRoutines.schedule, {})
      .catch(logUnlessOutage(log, 'could not schedule sweeps'));
    await pause(untilTick(SCHEDULE_EVERY_MS), stop);
  }
}
