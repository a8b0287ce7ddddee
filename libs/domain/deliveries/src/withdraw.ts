import type { Database } from '@mailroom/database';
import { destinationRoutines } from './routines';

const BATCH = 200;
const MOST_BATCHES = 25;

/**
 * Gives up the waiting deliveries of a destination that is no longer approved. Null names the
 * platform's webhook. It is bounded, as a request must be: what it leaves is barred all the same,
 * and is given up when its next attempt is due.
 */
export async function withdrawDeliveries(
  database: Database,
  destination: { workspaceId: string; id: string } | null,
): Promise<void> {
  const batch = {
    workspaceId: destination?.workspaceId ?? null,
    destinationId: destination?.id ?? null,
    limit: BATCH,
  };
  for (let done = 0; done < MOST_BATCHES; done++) {
    const { withdrawn } = await database.callOne(destinationRoutines.withdrawDeliveries, batch);
    if (withdrawn === 0) return;
  }
}
