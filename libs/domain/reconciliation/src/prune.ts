import type { Reconciliation } from './policy';
import { routines } from './routines';

const BATCH = 200;

interface Pruned {
  jobs: number;
  events: number;
}

/** Removes what has aged out, in transactions too short for anyone to wait on. */
export async function prune({ database, policy, signal }: Reconciliation): Promise<Pruned> {
  const drain = async (routine: typeof routines.pruneJobs, days: number): Promise<number> => {
    let total = 0;
    while (!signal?.aborted) {
      const { pruned } = await database.callOne(routine, { days, limit: BATCH });
      // Not at a short batch: removing a retry frees the job before it.
      if (pruned === 0) break;
      total += pruned;
    }
    return total;
  };
  return {
    jobs: await drain(routines.pruneJobs, policy.retentionDays),
    events: await drain(routines.pruneEvents, policy.eventRetentionDays),
  };
}
