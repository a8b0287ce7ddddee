import { createHash } from 'node:crypto';
import { pause } from '@mailroom/runtime';
import { makeFile, numberOf } from './files';
import type { Plan } from './plan';
import { Random } from './random';
import { uploadWithCut } from './resumable';
import type { Scene } from './scene';
import type { Workload } from './workloads/workload';

const CLIENTS = 8;
const RESUMABLE_EVERY = 7;
/** Of the plain uploads, one in so many can be resumable, meets the light workloads, and is downloaded at the end. */
const FOLLOWED_EVERY = 10;
/** Past the planned number, uploads only keep the last faults supplied with work. */
const TRICKLE_MS = 1500;
const BEHIND_MS = 8000;

/**
 * Behind a long backlog, a job that a fault has struck would be slow to come round again. Plain uploads
 * are cheap, so more of them may wait, and keep the machine busy while a fault stops the scans.
 */
const paceOf = ({ featuresEvery }: Plan): { paceMs: number; backlog: number } =>
  featuresEvery === 1 ? { paceMs: 160, backlog: 34 } : { paceMs: 60, backlog: 600 };

/** Uploads steadily, until there are enough uploads and the faults are over. */
export async function runTraffic(
  scene: Scene,
  workloads: Workload[],
  faultsAreOver: () => boolean,
): Promise<void> {
  const { stack, history, signal, mishaps } = scene;
  const { uploads } = stack.plan;
  const { paceMs, backlog } = paceOf(stack.plan);
  let next = 0;
  const intervalMs = (): number => {
    // The median, since a rescan is of an old file, and a quiet workspace's is ahead of the rest.
    const recent = history.scans.slice(-20).map(({ file }) => numberOf(file));
    const scanned = recent.sort((a, b) => a - b)[recent.length >> 1] ?? 0;
    if (next > scanned + backlog) return BEHIND_MS;
    return next < uploads ? paceMs : TRICKLE_MS;
  };
  const isWanted = (): boolean => !faultsAreOver() || (next < uploads && !scene.isOutOfTime());
  await asClients(async (client) => {
    await pause((client * paceMs) / CLIENTS, signal);
    while (isWanted() && !signal.aborted) {
      const number = next++;
      const startedAt = Date.now();
      await mishaps.survive(`Upload ${number}`, () => uploadAndAct(scene, workloads, number));
      while (Date.now() < startedAt + intervalMs() && isWanted() && !signal.aborted) {
        await pause(20, signal);
      }
    }
  });
}

async function uploadAndAct(scene: Scene, workloads: Workload[], number: number): Promise<void> {
  const { stack, api } = scene;
  const { seed, featuresEvery } = stack.plan;
  const mix = new Random(`${seed}/mix/${number}`);
  const isPlain = mix.below(featuresEvery) > 0;
  const isFollowed = !isPlain || mix.below(FOLLOWED_EVERY) === 0;

  const random = new Random(`${seed}/client/${number}`);
  const { id } = random.pick(isPlain ? stack.plainWorkspaces : stack.workspaces);
  const file = makeFile(seed, number);
  const upload =
    isFollowed && number % RESUMABLE_EVERY === 0
      ? await uploadWithCut(api, id, file, new Random(`${seed}/cut/${number}`))
      : await api.upload(id, file);

  if (!isFollowed) {
    upload.md5 = createHash('md5').update(file.content).digest('hex');
    return;
  }
  for (const workload of workloads) {
    if (!isPlain || workload.isLight) await workload.act?.(scene, upload, random);
  }
}

export async function downloadAtEnd({ api, history, signal }: Scene): Promise<void> {
  const left = history.uploads.filter(({ md5 }) => md5 === undefined);
  await asClients(async () => {
    for (let upload = left.pop(); upload; upload = left.pop()) {
      signal.throwIfAborted();
      await api.downloadAtEnd(upload);
    }
  });
}

async function asClients(work: (client: number) => Promise<void>): Promise<void> {
  await Promise.all(Array.from({ length: CLIENTS }, (_, client) => work(client)));
}
