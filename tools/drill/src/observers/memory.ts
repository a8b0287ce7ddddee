import { pause } from '@mailroom/runtime';
import type { Scene } from '../scene';

const SAMPLES = 16;
const MB = 1e6;

/** Samples each replica that is never killed, at even steps of the uploads, for as long as they go on. */
export async function watchMemory(
  { stack, history, signal }: Scene,
  isOver: () => boolean,
): Promise<void> {
  const spared = stack.replicas.filter(({ isSpared }) => isSpared);
  for (let step = 1; step <= SAMPLES && spared.length > 0; step++) {
    while (history.uploads.length < (step * stack.plan.uploads) / SAMPLES) {
      if (isOver() || signal.aborted) return;
      await pause(200, signal);
    }
    for (const replica of spared) {
      const usage = await replica.memoryUsage();
      if (usage === undefined) continue;
      (history.memory[replica.name] ??= []).push({
        uploads: history.uploads.length,
        retained: (usage.heapUsed + usage.external) / MB,
        resident: usage.rss / MB,
      });
    }
  }
}
