import { setTimeout as delay } from 'node:timers/promises';
import type { Arena } from '../contenders/contender';
import { localStackOf, withContender } from '../contenders/with-contender';
import type { Plan } from '../plan';
import { ownProcessorMs, sum } from '../process-use';
import type { Note } from '../series';
import { recordStorageCalls } from '../storage-calls';

// A call on a blob has more to its path, and none of it is "messages".
const QUEUE_CALL = /\/(mailroom-[\w-]+)(?:\/messages.*)?$/;

/** Every app runs, with nothing to do. */
export function measureIdle(plan: Plan, arena: Arena, note: Note): Promise<void> {
  const calls = recordStorageCalls(arena.directory);
  const wait = (seconds: number): Promise<void> =>
    delay(seconds * 1000, undefined, { signal: arena.signal });

  return withContender('full-pipeline', { ...arena, env: calls.env }, async (stack) => {
    const usedMs = (): number => sum(Object.values(stack.pids).map(ownProcessorMs));
    note('start', localStackOf(stack).startMs / 1000);
    await wait(3 * plan.watchSeconds);

    // A quiet queue is polled once a minute, so only the whole watch is sure to see a call.
    let sawCall = mostToOneQueue(calls.paths()) > 0;

    // Within 100 s of its start, V8 gives back the memory that loading took. The later rounds miss that.
    for (const series of ['idleCores', 'settledCores'] as const) {
      for (let round = 0; round < plan.rounds; round++) {
        calls.reset();
        const before = usedMs();
        await wait(plan.watchSeconds);
        note(series, ((usedMs() - before) / (plan.watchSeconds * 1000)) * 100);
        const most = mostToOneQueue(calls.paths());
        note('idleCalls', most / plan.watchSeconds);
        sawCall ||= most > 0;
      }
    }
    if (!sawCall) throw new Error('No call to a queue was seen.');
  });
}

function mostToOneQueue(paths: string[]): number {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const queue = QUEUE_CALL.exec(path)?.[1];
    if (queue !== undefined) counts.set(queue, (counts.get(queue) ?? 0) + 1);
  }
  return Math.max(0, ...counts.values());
}
