import { createHash } from 'node:crypto';
import { pause } from '@mailroom/runtime';
import { makeFile } from './files';
import { PACE_MS, Pace } from './pace';
import { Random } from './random';
import { uploadWithCut } from './resumable';
import type { Scene } from './scene';
import type { Workload } from './workloads/workload';

const DOWNLOADERS = 16;
const RESUMABLE_EVERY = 7;
/** Of the plain uploads, one in so many can be resumable, meets the light workloads, and is downloaded at the end. */
const FOLLOWED_EVERY = 20;

/** Uploads steadily, until there are enough uploads and the faults are over. */
export async function runTraffic(
  scene: Scene,
  workloads: Workload[],
  faultsAreOver: () => boolean,
): Promise<void> {
  const { stack, history, signal, mishaps } = scene;
  const { uploads } = stack.plan;
  const pace = new Pace(stack.plan, history.scans);
  const { clients } = pace;
  let next = 0;
  const isDue = (lastAt: number): boolean =>
    Date.now() >= lastAt + pace.intervalMs(next, Date.now());
  const isWanted = (): boolean =>
    !signal.aborted && (!faultsAreOver() || (next < uploads && !scene.isOutOfTime()));
  await asClients(clients, async (client) => {
    await pause((client * PACE_MS) / clients, signal);
    while (isWanted()) {
      const number = next++;
      const startedAt = Date.now();
      await mishaps.survive(`Upload ${number}`, () => uploadAndAct(scene, workloads, number));
      while (!isDue(startedAt) && isWanted()) {
        await pause(PACE_MS / 2, signal);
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
  // clamd is quicker with what is no text.
  const file = makeFile(seed, number, !isPlain);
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
  await asClients(DOWNLOADERS, async () => {
    for (let upload = left.pop(); upload; upload = left.pop()) {
      signal.throwIfAborted();
      await api.downloadAtEnd(upload);
    }
  });
}

async function asClients(clients: number, work: (client: number) => Promise<void>): Promise<void> {
  await Promise.all(Array.from({ length: clients }, (_, client) => work(client)));
}
