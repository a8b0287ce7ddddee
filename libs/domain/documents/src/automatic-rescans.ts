import { defineRoutine, type Database } from '@mailroom/database';
import { logUnlessOutage, pause, untilTick, type Log } from '@mailroom/runtime';

// Enough to keep many scanners busy for a round, and few enough for one short transaction.
const MOST_OPEN = 250;
const ROUND_MS = 1000;
// Signatures change about once a day, so nearly every round finds nothing.
const QUIET_AFTER_ROUNDS = 10;
const QUIET_ROUND_MS = 5000;

export const scheduleRescans = defineRoutine(
  'schedule_rescans',
  { most: 'integer' },
  { handled: 'integer' },
);

/** The dispatcher runs it, so that the jobs are there to wake scan-workers that have scaled to zero. */
export async function keepSchedulingRescans(
  database: Database,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  for (let emptyRounds = 0; !signal.aborted;) {
    const round = await database
      .callOne(scheduleRescans, { most: MOST_OPEN })
      .catch(logUnlessOutage(log, 'could not schedule rescans'));
    emptyRounds = round?.handled ? 0 : emptyRounds + 1;
    if (round?.handled === MOST_OPEN) continue;
    await pause(emptyRounds < QUIET_AFTER_ROUNDS ? ROUND_MS : untilTick(QUIET_ROUND_MS), signal);
  }
}
