import { setTimeout as delay } from 'node:timers/promises';
import type { Interceptor } from '@mailroom/testing/fault-proxy';
import type { Scene } from '../scene';
import { within } from '../waiting';
import { AMBUSH_MS, pastTheLeaseMs, withRule, type Fault } from './fault';

/** The apps on every upload's path are killed most. A reconciler lists every blob as it starts. */
const KILLS: Record<string, number> = { api: 20, 'scan-worker': 20, reconciler: 3 };
const USUAL_KILLS = 10;

const UNPACKER = 'unpack-worker';
const UNPACKER_KILLED: Fault = {
  sort: `${UNPACKER}-killed`,
  lane: 'unpacker',
  atMost: USUAL_KILLS,
  inject: killBetweenChildren,
};

export function processFaults(apps: string[]): Fault[] {
  return [
    ...apps.map((app) => (app === UNPACKER ? UNPACKER_KILLED : killed(app))),
    { sort: 'app-frozen', lane: 'apps', inject: freezeApp },
  ];
}

function killed(app: string): Fault {
  return {
    sort: `${app}-killed`,
    lane: app === 'scan-worker' ? 'scan-workers' : 'apps',
    atMost: KILLS[app] ?? USUAL_KILLS,
    async inject({ stack }, random) {
      const replica = random.pick(stack.mortals(app));
      const wasRunning = await replica.kill();
      await replica.ready();
      return wasRunning;
    },
  };
}

/** Kills the worker as storage takes a child, which it has not committed, or else while it is idle. */
async function killBetweenChildren({ stack }: Scene): Promise<boolean> {
  const [replica] = stack.mortals(UNPACKER);
  if (replica === undefined) return false;
  let killed = false;
  const ambush: Interceptor = (chunk, from) => {
    if (from === 'server' && !killed && chunk.includes('HTTP/1.1 201'))
      killed = replica.signal('SIGKILL');
    return 'pass';
  };
  const ambushed = await withRule([replica.taps.blobs], ambush, () =>
    within(AMBUSH_MS, () => killed),
  );
  const wasRunning = ambushed || (await replica.kill());
  await replica.ready();
  return wasRunning;
}

const freezeApp: Fault['inject'] = async ({ stack }, random) => {
  const replica = random.pick(stack.replicas.filter((other) => !stack.scanners.includes(other)));
  const frozen = replica.signal('SIGSTOP');
  await delay(pastTheLeaseMs(stack));
  return replica.signal('SIGCONT') && frozen;
};
