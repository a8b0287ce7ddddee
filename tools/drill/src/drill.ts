import { setMaxListeners } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '@mailroom/runtime';
import { Api } from './api';
import { check } from './checker/check';
import type { Breach, History } from './checker/history';
import { makeSchedule, runSchedule, type Scheduled, type Tally } from './faults/schedule';
import { Mishaps } from './mishaps';
import { installAudit, readAudit } from './observers/audit';
import { watchMemory } from './observers/memory';
import { takePoisonBodies } from './observers/poison';
import { listStoredBlobs } from './observers/stored-blobs';
import { trespass } from './observers/trespass';
import { watchWire } from './observers/wire';
import type { Plan } from './plan';
import { reportProgress } from './progress';
import { buildReport, type Report } from './report';
import type { Scene } from './scene';
import { Stack } from './stack/stack';
import { downloadAtEnd, runTraffic } from './traffic';
import { WORKLOADS } from './workloads';
import type { Workload } from './workloads/workload';

/** Longer than the dispatcher's longest wait before it sends again. */
const STALL_MS = 90_000;

/** Runs one drill in an empty folder, where it leaves its logs and history.json however it ends. */
export async function runDrill(
  plan: Plan,
  folder: string,
  interruption: AbortSignal,
  say: (progress: string) => void,
): Promise<Report> {
  const startedAt = performance.now();
  const stack = new Stack(folder, plan);
  await stack.copyProduct();
  const apps = stack.manifests.map(({ app }) => app);
  const schedule = makeSchedule(plan, apps);
  const workloads = WORKLOADS.map((make) => make());

  const mishaps = new Mishaps(plan, say);
  const signal = AbortSignal.any([interruption, mishaps.signal]);
  setMaxListeners(0, signal);
  const history = emptyHistory(stack);
  const scene: Scene = {
    stack,
    history,
    signal,
    mishaps,
    api: new Api(stack, history, signal),
    isOutOfTime: () => performance.now() - startedAt > (plan.minutes ?? Infinity) * 60_000,
  };
  const tally: Tally = {};
  const stopProgress = reportProgress(scene, tally, schedule.length, say);

  try {
    await start(scene, workloads);
    await strike(scene, workloads, schedule, tally);
    say('Waiting for every job to end');
    await mishaps.survive('Waiting for the jobs', () => settle(scene));
    say('Downloading');
    await mishaps.survive('Downloading', () => downloadAtEnd(scene));
    say('Reading the evidence');
    await mishaps.survive('Reading the evidence', () => observeEnd(scene));
    signal.throwIfAborted();

    say('Checking');
    const breaches = await judge(scene, workloads);
    return buildReport(scene, workloads, tally, breaches, (performance.now() - startedAt) / 1000);
  } finally {
    stopProgress();
    await stack.stop();
    for (const workload of workloads) await workload.close?.();
    writeFileSync(join(folder, 'history.json'), JSON.stringify(history));
  }
}

function emptyHistory({ plan, manifests }: Stack): History {
  return {
    maxAttempts: plan.maxAttempts,
    kindsOf: Object.fromEntries(manifests.map(({ app, kinds }) => [app, kinds.map((k) => k.kind)])),
    uploads: [],
    downloads: [],
    jobChanges: [],
    verdicts: [],
    scans: [],
    blobReads: [],
    messages: {},
    memory: {},
    poisonBodies: [],
    storedMd5: {},
    trespasses: [],
  };
}

async function start(scene: Scene, workloads: Workload[]): Promise<void> {
  const { stack, history } = scene;
  await stack.install();
  await installAudit(stack);
  await stack.startApps(
    Object.fromEntries(workloads.flatMap((w) => Object.entries(w.settings ?? {}))),
  );
  for (const replica of stack.replicas) watchWire(replica, history);
  for (const workload of workloads) await workload.prepare?.(scene);
}

/** Runs traffic and faults side by side. */
async function strike(
  scene: Scene,
  workloads: Workload[],
  schedule: Scheduled[],
  tally: Tally,
): Promise<void> {
  let faultsAreOver = false;
  let trafficIsOver = false;
  await Promise.all([
    runSchedule(scene, schedule, tally).then(() => (faultsAreOver = true)),
    runTraffic(scene, workloads, () => faultsAreOver).then(() => (trafficIsOver = true)),
    watchMemory(scene, () => trafficIsOver),
  ]);
  scene.signal.throwIfAborted();
}

/** Waits, and helps in no way, until every job has ended or none has for a long time. */
async function settle({ stack, signal }: Scene): Promise<void> {
  const query = `SELECT FROM mailroom.job WHERE status IN ('queued', 'running')`;
  let fewest = Infinity;
  let since = Date.now();
  while (Date.now() - since < STALL_MS) {
    const { length: open } = await stack.sql(query);
    if (open === 0) break;
    if (open < fewest) {
      fewest = open;
      since = Date.now();
    }
    await pause(Math.min(200 + open, 2000), signal);
    signal.throwIfAborted();
  }
  await Promise.all(stack.replicas.map((replica) => replica.ready()));
}

async function observeEnd({ stack, history }: Scene): Promise<void> {
  // Stale messages may still be passing. One that is settled from now on would lack its evidence.
  history.messages = structuredClone(history.messages);
  Object.assign(history, await readAudit(stack));
  history.poisonBodies = await takePoisonBodies(stack);
  history.storedMd5 = await listStoredBlobs(stack);
  for (const manifest of stack.manifests) {
    history.trespasses.push(...(await trespass(stack, manifest)));
  }
}

async function judge(scene: Scene, workloads: Workload[]): Promise<Breach[]> {
  const found = [check(scene.history)];
  for (const workload of workloads) {
    const checked = scene.mishaps.survive('Checking a workload', async () =>
      workload.check?.(scene),
    );
    found.push((await checked) ?? []);
  }
  return found.flat();
}
