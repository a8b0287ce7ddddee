import type { Arena } from '../contenders/contender';
import { withContender } from '../contenders/with-contender';
import { turnsOf, type Plan } from '../plan';
import { peakMb, resetPeakMb } from '../process-use';
import { largeSample } from '../samples';
import type { Note } from '../series';

/** For each app, the most megabytes that its resident memory rose above its level at rest. */
export type MemoryGrowth = Record<string, number>;

export async function measureLargeFile(
  plan: Plan,
  bytes: number,
  arena: Arena,
  note: Note,
): Promise<MemoryGrowth> {
  const sample = largeSample(bytes);
  const growth: MemoryGrowth = {};

  for (const contender of turnsOf(['mailroom', 'ceiling'] as const, plan)) {
    await withContender(contender, arena, async ({ client, pids }) => {
      const apps = Object.entries(pids).map(([app, pid]) => ({ app, pid, rest: resetPeakMb(pid) }));
      const start = performance.now();
      const id = await client.upload(sample);
      const seconds = (performance.now() - start) / 1000;
      note(contender === 'mailroom' ? 'largeFile' : 'largeFileBare', seconds);
      if (contender !== 'mailroom') return;

      await client.download(id, sample);
      for (const { app, pid, rest } of apps) {
        growth[app] = Math.max(growth[app] ?? 0, peakMb(pid) - rest);
      }
    });
  }
  return growth;
}
