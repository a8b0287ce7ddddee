import { listDocuments, type DocumentFilter } from '@mailroom/documents';
import { startBareDatabase, type BareDatabase } from '../contenders/bare-database';
import type { Arena } from '../contenders/contender';
import { withPlot, type Plot } from '../contenders/with-contender';
import { median } from '../median';
import { turnsOf, type Plan } from '../plan';
import type { Note } from '../series';
import { JobCalls } from './job-calls';
import { MALICIOUS, plantHistory } from './plant-history';

const SMALL = 1000;
const BATCH = 8;
const PAGE = { limit: 50 };
const STEPS = 30;

type Call = 'claim' | 'dispatch' | 'list' | 'rareList' | 'rareSearch' | 'commonSearch';

interface Side {
  size: 'Small' | 'Large';
  finished: number;
  database: BareDatabase;
  calls: JobCalls;
}

export function measureScale(plan: Plan, arena: Arena, note: Note): Promise<void> {
  return withPlot('scale', arena, async (plot) => {
    const sides = [
      await prepare(plot, 'Small', SMALL),
      await prepare(plot, 'Large', plan.finishedJobs),
    ];
    for (const side of sides) await timeCalls(side);
    for (const side of turnsOf(sides, plan)) {
      plot.signal.throwIfAborted();
      for (const [call, times] of await timeCalls(side)) note(`${call}${side.size}`, median(times));
    }
  });
}

async function prepare(plot: Plot, size: Side['size'], finished: number): Promise<Side> {
  const database = await startBareDatabase(plot);
  await plantHistory(database, finished, finished / 10);
  const calls = await JobCalls.on(database);
  return { size, finished, database, calls };
}

/** Each step runs a batch of jobs and adds as many, so that the backlog keeps its length. */
async function timeCalls({ finished, database, calls }: Side): Promise<Map<Call, number[]>> {
  const times = new Map<Call, number[]>();
  const time = async <Result>(call: Call, work: () => Promise<Result>): Promise<Result> => {
    const start = performance.now();
    const result = await work();
    times.set(call, [...(times.get(call) ?? []), performance.now() - start]);
    return result;
  };
  const list = async (filter: DocumentFilter, expected: number): Promise<void> => {
    const { rows } = await listDocuments(database.api, database.workspaceId, filter, PAGE);
    if (rows.length !== expected) throw new Error(`A list had ${rows.length} of ${expected} rows.`);
  };

  for (let step = 0; step < STEPS; step++) {
    for (let job = 0; job < BATCH; job++) {
      const lease = await time('claim', () => calls.take());
      if (lease === undefined) throw new Error('The backlog ran out.');
      await calls.finish(lease);
      await calls.enqueue();
    }
    await time('dispatch', () => calls.dispatch());

    const number = 10_000_001 + Math.floor(Math.random() * finished);
    await time('list', () => list({}, PAGE.limit));
    await time('rareList', () => list({ securityStatus: 'malicious' }, MALICIOUS));
    await time('rareSearch', () => list({ q: String(number) }, 1));
    await time('commonSearch', () => list({ q: 'invoice' }, PAGE.limit));
  }
  return times;
}
