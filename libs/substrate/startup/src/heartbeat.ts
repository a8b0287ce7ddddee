import { randomUUID } from 'node:crypto';
import { defineRoutine, type Database } from '@mailroom/database';
import { WakeSignal, untilTick, type Health } from '@mailroom/runtime';

const INTERVAL_MS = 5000;
const RETRY_MS = 500;

export const recordHeartbeat = defineRoutine(
  'record_heartbeat',
  { instanceId: 'uuid', app: 'text', status: 'text', waitingFor: 'text?', engine: 'text?' },
  {},
);

/** Tells SQL that this process lives and what it waits for. It doubles as the database's probe. */
export async function keepHeartbeat(
  app: string,
  database: Database,
  health: Health,
  stopping: AbortSignal,
): Promise<void> {
  const instanceId = randomUUID();
  const changed = new WakeSignal();
  health.onChange(changed.ring);

  const beat = async (status: string): Promise<boolean> => {
    const waitingFor = health.readiness().waitingFor.join(',') || null;
    const { engine } = health;
    try {
      await database.call(recordHeartbeat, { instanceId, app, status, waitingFor, engine });
      health.markUp('database');
      return true;
    } catch (error) {
      health.markDown('database', error);
      return false;
    }
  };

  while (!stopping.aborted) {
    const recorded = await beat(health.readiness().status);
    await changed.wait(recorded ? untilTick(INTERVAL_MS) : RETRY_MS, stopping);
  }
  await beat('stopped');
}
