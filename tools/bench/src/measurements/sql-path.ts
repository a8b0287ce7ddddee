import { join } from 'node:path';
import { jobsChannel, pollJobs } from '@mailroom/job-truth';
import { startPostgres } from '@mailroom/local-services';
import { WakeSignal, HINT_GAP_MS, HINT_RECHECK_MS } from '@mailroom/runtime';
import { startBareDatabase } from '../contenders/bare-database';
import type { Arena } from '../contenders/contender';
import { withPlot, type Plot } from '../contenders/with-contender';
import { runGraphile } from '../peer/graphile-worker';
import { openPool } from '../peer/job-queue';
import { turnsOf, type Plan } from '../plan';
import type { Note } from '../series';
import { inParallel, timed, until } from '../timing';
import { JobCalls } from './job-calls';

/** Adds this many jobs, and resolves when all have run. */
type Path = (jobs: number) => Promise<unknown>;

// A networked disk, or a synchronous standby, takes about this long.
const SLOW_FLUSH_MS = 2;
const POLL_MS = 1000;
const SIDES = [
  { name: 'sqlPath', open: mailroomPath, flushDelayMs: 0 },
  { name: 'sqlPathPeer', open: graphilePath, flushDelayMs: 0 },
  { name: 'slowDisk', open: mailroomPath, flushDelayMs: SLOW_FLUSH_MS },
  { name: 'slowDiskPeer', open: graphilePath, flushDelayMs: SLOW_FLUSH_MS },
] as const;
const ADD_JOB = { name: 'add', text: `SELECT graphile_worker.add_job('scan', '{}') IS NULL` };

export async function measureSqlPath(plan: Plan, arena: Arena, note: Note): Promise<void> {
  for (const { name, open, flushDelayMs } of turnsOf(SIDES, plan)) {
    await withPlot(name, arena, async (plot) => {
      const path = await open(plot, plan, flushDelayMs);
      await path(plan.sqlPathJobs / 5);
      note(name, (plan.sqlPathJobs * 1000) / (await timed(() => path(plan.sqlPathJobs))));
    });
  }
}

async function mailroomPath(
  plot: Plot,
  { clients, scanConcurrency }: Plan,
  flushDelayMs: number,
): Promise<Path> {
  const database = await startBareDatabase(plot, flushDelayMs);
  const calls = await JobCalls.on(database);
  const hint = new WakeSignal(HINT_GAP_MS, HINT_RECHECK_MS);
  database.scanner.onHint(jobsChannel('scan'), hint.ring);

  // The jobs take no time, so the slots fill and empty together.
  async function consume(jobs: number): Promise<void> {
    let nextPollAt = 0;
    for (let left = jobs; left > 0;) {
      plot.signal.throwIfAborted();
      if (performance.now() >= nextPollAt) {
        await database.scanner.call(pollJobs, { kinds: ['scan'], awakeSeconds: 4 });
        nextPollAt = performance.now() + POLL_MS;
      }
      const leases = await calls.takeUpTo(scanConcurrency);
      if (leases.length === 0) await hint.wait(POLL_MS, plot.signal);
      await Promise.all(leases.map((lease) => calls.finish(lease)));
      left -= leases.length;
    }
  }
  return (jobs) =>
    Promise.all([inParallel(Array(jobs), clients, () => calls.enqueue()), consume(jobs)]);
}

async function graphilePath(
  plot: Plot,
  { clients, scanConcurrency }: Plan,
  flushDelayMs: number,
): Promise<Path> {
  const { directory, signal, own } = plot;
  const postgres = await own(
    startPostgres({ directory: join(directory, 'postgres'), signal, flushDelayMs }),
  );
  const pool = openPool(postgres.ownerUrl);
  await own(Promise.resolve({ stop: () => pool.end() }));
  let left = 0;
  await own(runGraphile(pool, scanConcurrency, () => void (left -= 1)));

  return async (jobs) => {
    left = jobs;
    await inParallel(Array(jobs), clients, () => pool.query(ADD_JOB));
    await until("graphile-worker's jobs", () => left === 0, signal);
  };
}
