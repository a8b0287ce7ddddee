import { readFileSync, writeFileSync } from 'node:fs';
import type { Stack } from '../contenders/with-contender';
import { largeSample } from '../samples';

/** For each app, how many megabytes its peak resident memory rose above its level at rest. */
export type MemoryGrowth = Record<string, number>;

export async function measureMemory({ client, pids }: Stack, bytes: number): Promise<MemoryGrowth> {
  const sample = largeSample(bytes);
  const apps = Object.entries(pids).map(([name, pid]) => ({ name, pid, atRest: resetPeak(pid) }));
  await client.download(await client.upload(sample), sample);
  return Object.fromEntries(apps.map(({ name, pid, atRest }) => [name, peak(pid) - atRest]));
}

// The kernel's own high-water mark misses no spike, as sampling would.
function peak(pid: number): number {
  const kibibytes = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

/** Lowers the mark to the present size, so that a spike at startup is not counted. */
function resetPeak(pid: number): number {
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  return peak(pid);
}
