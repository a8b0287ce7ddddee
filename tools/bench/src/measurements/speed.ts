import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../client';
import { median } from '../median';
import type { Plan } from '../plan';
import { smallSamples, type Sample } from '../samples';

export interface Speed {
  documentsPerSecond: number;
  /** Median time from the start of an upload to its verdict, with every client busy. */
  loadedMs: number;
  /** The same, for one upload at a time. */
  idleMs: number;
}

const SETTLE_MS = 100;
const GAP_SPREAD_MS = 500;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export async function measureSpeed(
  client: Client,
  plan: Plan,
  signal: AbortSignal,
): Promise<Speed> {
  const samples = (count: number): Sample[] => smallSamples(count, plan.fileBytes);
  await underLoad(client, samples(plan.warmUpCount), plan.clients);
  const loaded = await underLoad(client, samples(plan.loadCount), plan.clients);
  return { ...loaded, idleMs: await whenIdle(client, samples(plan.idleCount), signal) };
}

/** Each client sends its next file as soon as it has the verdict on its last. */
async function underLoad(
  client: Client,
  samples: Sample[],
  clients: number,
): Promise<Omit<Speed, 'idleMs'>> {
  const waiting = samples.values();
  const times: number[] = [];
  const keepUploading = async (): Promise<void> => {
    for (const sample of waiting) times.push(await timed(() => client.upload(sample)));
  };
  const elapsedMs = await timed(() => Promise.all(Array.from({ length: clients }, keepUploading)));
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

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
