import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Arena } from '../contenders/contender';
import { localStackOf, withContender } from '../contenders/with-contender';
import type { Plan } from '../plan';
import { ownProcessorMs, sum } from '../process-use';
import type { Note } from '../series';

// Loaded into every app, so that the calls are counted from outside its code.
const recorder = (file: string): string => `
  require('node:diagnostics_channel').subscribe('http.client.request.start', ({ request }) =>
    require('node:fs').appendFileSync(${JSON.stringify(file)}, request.path.split('?')[0] + '\\n'));`;

/** Every app runs, with nothing to do. */
export function measureIdle(plan: Plan, arena: Arena, note: Note): Promise<void> {
  const [preload, calls] = [join(arena.directory, 'record.cjs'), join(arena.directory, 'calls')];
  writeFileSync(preload, recorder(calls));
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  const wait = (seconds: number): Promise<void> =>
    delay(seconds * 1000, undefined, { signal: arena.signal });

  return withContender('full-pipeline', { ...arena, env }, async (stack) => {
    const usedMs = (): number => sum(Object.values(stack.pids).map(ownProcessorMs));
    note('start', localStackOf(stack).startMs / 1000);
    // A new process goes on compiling and collecting for a while.
    await wait(3 * plan.watchSeconds);

    for (let round = 0; round < plan.rounds; round++) {
      writeFileSync(calls, '');
      const before = usedMs();
      await wait(plan.watchSeconds);
      note('idleCores', ((usedMs() - before) / (plan.watchSeconds * 1000)) * 100);
      note('idleCalls', mostToOneQueue(readFileSync(calls, 'utf8')) / plan.watchSeconds);
    }
  });
}

function mostToOneQueue(paths: string): number {
  const counts = new Map<string, number>();
  // A call on a blob has more to its path, and none of it is "messages".
  for (const [, queue = ''] of paths.matchAll(/\/(mailroom-[\w-]+)(?:\/messages.*)?$/gm)) {
    counts.set(queue, (counts.get(queue) ?? 0) + 1);
  }
  if (counts.size === 0) throw new Error('No call to a queue was seen.');
  return Math.max(...counts.values());
}
