import { setTimeout as delay } from 'node:timers/promises';
import type { LocalService } from '@mailroom/local-services';
import type { Scene } from '../scene';
import type { Server } from '../stack/tap';
import { within } from '../waiting';
import { AMBUSH_MS, withRule, type Fault } from './fault';

const RESTART_LIMIT_MS = 60_000;

export const SERVER_FAULTS: Fault[] = [
  {
    sort: 'database-restarted',
    lane: 'database',
    atMost: 6,
    inject: ({ stack }) => restart(stack.postgres),
  },
  {
    sort: 'database-killed',
    lane: 'database',
    atMost: 6,
    inject: ({ stack }) => kill(stack.postgres),
  },
  { ...cut('storage', ['blobs', 'queues']), atMost: 30 },
  { ...slowed('storage', ['blobs', 'queues']), atMost: 30 },
  { sort: 'storage-restarted', lane: 'storage', atMost: 4, inject: restartStorage },
  cut('scanner', ['scanner']),
  slowed('scanner', ['scanner']),
  {
    sort: 'scanner-restarted',
    lane: 'scanner',
    atMost: 40,
    inject: ({ stack }) => kill(stack.clamd),
  },
];

function cut(lane: Fault['lane'], servers: Server[]): Fault {
  return {
    sort: `${lane}-cut`,
    lane,
    inject({ stack }, random) {
      const taps = stack.taps(...servers);
      let refused = false;
      const refuse = (): 'cut' => {
        refused = true;
        return 'cut';
      };
      return withRule(taps, refuse, async () => {
        for (const tap of taps) tap.disconnect();
        await within(AMBUSH_MS, () => refused);
        await delay(200 + random.below(1000));
        return refused;
      });
    },
  };
}

/** Lets traffic through only now and then, three times over. */
function slowed(lane: Fault['lane'], servers: Server[]): Fault {
  return {
    sort: `${lane}-slowed`,
    lane,
    inject({ stack }, random) {
      const taps = stack.taps(...servers);
      let held = false;
      const hold = (): 'hold' => {
        held = true;
        return 'hold';
      };
      return withRule(taps, hold, async () => {
        await within(AMBUSH_MS, () => held);
        for (let round = 0; round < 3; round++) {
          await delay(100 + random.below(600));
          for (const tap of taps) tap.release();
        }
        return held;
      }).finally(() => taps.forEach((tap) => tap.release()));
    },
  };
}

/** Never by SIGKILL: Azurite, unlike Azure, would forget writes that it had confirmed. */
function restartStorage({ stack }: Scene): Promise<boolean> {
  const taps = stack.taps('blobs', 'queues');
  return withRule(
    taps,
    () => 'cut',
    async () => {
      // An open connection would hold up its shutdown.
      for (const tap of taps) tap.disconnect();
      await stack.azurite.stop();
      const { signal } = await stack.azurite.exited;
      if (signal === 'SIGKILL') throw new Error('Azurite did not stop in time to save its data.');
      return restart(stack.azurite);
    },
  );
}

async function kill(service: LocalService): Promise<boolean> {
  process.kill(service.pid, 'SIGKILL');
  await service.exited;
  return restart(service);
}

async function restart(service: LocalService): Promise<boolean> {
  const { pid } = service;
  // PostgreSQL refuses to start until the last child of a killed server has gone.
  if (!(await within(RESTART_LIMIT_MS, () => service.restart().then(() => true), 200))) {
    await service.restart();
  }
  return service.pid !== pid;
}
