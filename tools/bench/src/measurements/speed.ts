import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../client';
import type { Stack } from '../contenders/with-contender';
import { median } from '../median';
import type { Plan, RowName } from '../plan';
import { processorMs } from '../process-use';
import { realSamples, smallSamples, type Sample } from '../samples';
import type { StorageCalls } from '../storage-calls';
import { inParallel, timed } from '../timing';

interface Speed {
  documentsPerSecond: number;
  /** Median time from the start of an upload to its verdict, with every client busy. */
  loadedMs: number;
  /** The same, for one upload at a time. */
  idleMs: number;
  /** For each document under load, by all of the contender's processes. */
  storageCalls: number;
  /** For each document under load, by process. Empty except on Linux. */
  processorMs: Record<string, number>;
}

export type ContenderSpeed = Speed & { contender: RowName };

/** The files of one turn. */
export type Load = Record<'warmUp' | 'loaded' | 'idle', Sample[]>;

const SETTLE_MS = 100;
const GAP_SPREAD_MS = 500;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export function randomLoad({ warmUpCount, loadCount, idleCount, fileBytes }: Plan): Load {
  return {
    warmUp: smallSamples(warmUpCount, fileBytes),
    loaded: smallSamples(loadCount, fileBytes),
    idle: smallSamples(idleCount, fileBytes),
  };
}

export async function realLoad({ realFiles }: Plan): Promise<Load> {
  return {
    warmUp: await realSamples(realFiles.warmUpCount),
    loaded: await realSamples(realFiles.loadCount),
    idle: await realSamples(realFiles.idleCount),
  };
}

export async function measureSpeed(
  { client, pids, serverPids }: Stack,
  load: Load,
  plan: Plan,
  calls: StorageCalls,
  signal: AbortSignal,
): Promise<Speed> {
  await underLoad(client, load.warmUp, plan.clients);
  const processes = process.platform === 'linux' ? Object.entries({ ...pids, ...serverPids }) : [];

  calls.reset();
  const before = processes.map(([name, pid]) => ({ name, pid, usedMs: processorMs(pid) }));
  const loaded = await underLoad(client, load.loaded, plan.clients);
  const used = before.map(
    ({ name, pid, usedMs }) => [name, (processorMs(pid) - usedMs) / load.loaded.length] as const,
  );
  const storageCalls = calls.paths().length / load.loaded.length;

  const idleMs = await whenIdle(client, load.idle, signal);
  return { ...loaded, idleMs, storageCalls, processorMs: Object.fromEntries(used) };
}

/** Each client sends its next file as soon as it has the verdict on its last. */
export async function underLoad(
  client: Client,
  samples: Sample[],
  clients: number,
): Promise<Pick<Speed, 'documentsPerSecond' | 'loadedMs'>> {
  const times: number[] = [];
  const upload = async (sample: Sample): Promise<void> => {
    times.push(await timed(() => client.upload(sample)));
  };
  const elapsedMs = await timed(() => inParallel(samples, clients, upload));
  return { documentsPerSecond: (samples.length * 1000) / elapsedMs, loadedMs: median(times) };
}

async function whenIdle(client: Client, samples: Sample[], signal: AbortSignal): Promise<number> {
  const times: number[] = [];
  for (const [index, sample] of samples.entries()) {
    // Multiples of this ratio spread evenly and never repeat, so no poll stays in step with them.
    await delay(SETTLE_MS + GAP_SPREAD_MS * (((index + 1) * GOLDEN_RATIO) % 1), null, { signal });
    times.push(await timed(() => client.upload(sample)));
  }
  return median(times);
}
