import { randomBytes, randomUUID } from 'node:crypto';
import { wordsOf } from '@mailroom/database';
import {
  documentRoutines,
  listDocuments,
  uploadRoutines,
  type DocumentFilter,
} from '@mailroom/documents';
import type { LeaseKey } from '@mailroom/lease';
import type { BareDatabase } from '../contenders/bare-database';
import type { ScaledCall } from '../series';
import type { JobCalls } from './job-calls';
import { MALICIOUS, plantEvents, plantHistory, plantLaterJobs } from './plant-history';
import type { Stopwatch } from './stopwatch';

const BATCH = 8;
const PAGE = { limit: 50 };
/** More than a dispatcher's window, so that each dispatch has a whole batch to announce. */
const SOME_JOBS = 100;

export interface Side {
  size: 'Small' | 'Large';
  count: number;
  database: BareDatabase;
  calls: JobCalls;
}

/** Something that piles up in a database, and the calls that it must not slow. */
export interface Growth {
  of: 'finishedJobs' | 'laterJobs' | 'storedEvents';
  plant(database: BareDatabase, count: number): Promise<void>;
  step(side: Side, stopwatch: Stopwatch<ScaledCall>): Promise<void>;
}

export const GROWTHS: Growth[] = [
  {
    of: 'finishedJobs',
    plant: (database, count) => plantHistory(database, count, count / 10),
    async step(side, stopwatch) {
      await runBatch(side.calls, stopwatch, 'claim');
      await stopwatch.time('dispatch', () => dispatch(side.calls));
      await readLists(side, stopwatch);
    },
  },
  {
    of: 'laterJobs',
    async plant(database, count) {
      await plantHistory(database, SOME_JOBS, SOME_JOBS);
      await plantLaterJobs(database, count);
    },
    async step({ calls }, stopwatch) {
      await runBatch(calls, stopwatch, 'claimBeforeLater');
      await stopwatch.time('dispatchBeforeLater', () => dispatch(calls));
    },
  },
  {
    of: 'storedEvents',
    plant: plantEvents,
    async step({ database, calls }, stopwatch) {
      const lease = await stopwatch.time('upload', async () => {
        await upload(database);
        return take(calls);
      });
      await calls.finish(lease);
    },
  },
];

/** Adds as many jobs as it runs, so that the backlog keeps its length. */
async function runBatch(
  calls: JobCalls,
  stopwatch: Stopwatch<ScaledCall>,
  call: ScaledCall,
): Promise<void> {
  for (let job = 0; job < BATCH; job++) {
    await calls.finish(await stopwatch.time(call, () => take(calls)));
    await calls.enqueue();
  }
}

async function take(calls: JobCalls): Promise<LeaseKey> {
  const lease = await calls.take();
  if (lease === undefined) throw new Error('The backlog ran out.');
  return lease;
}

async function dispatch(calls: JobCalls): Promise<void> {
  if ((await calls.dispatch()).length < BATCH) throw new Error('A dispatch left due jobs out.');
}

async function readLists(
  { count, database }: Side,
  stopwatch: Stopwatch<ScaledCall>,
): Promise<void> {
  const list = async (filter: DocumentFilter, expected: number): Promise<void> => {
    const { rows } = await listDocuments(database.api, database.workspaceId, filter, PAGE);
    if (rows.length !== expected) throw new Error(`A list had ${rows.length} of ${expected} rows.`);
  };
  const number = 10_000_001 + Math.floor(Math.random() * count);
  await stopwatch.time('list', () => list({}, PAGE.limit));
  await stopwatch.time('rareList', () => list({ securityStatus: 'malicious' }, MALICIOUS));
  await stopwatch.time('rareSearch', () => list({ q: String(number) }, 1));
  await stopwatch.time('commonSearch', () => list({ q: 'invoice' }, PAGE.limit));
}

/** An upload's calls to SQL. Storage's time would only hide their growth. */
async function upload({ api, workspaceId }: BareDatabase): Promise<void> {
  const name = 'sample.bin';
  const { blobId } = await api.callOne(uploadRoutines.reserve, {
    workspaceId,
    count: 1,
    leaseSeconds: 30,
  });
  const { outcome } = await api.callOne(documentRoutines.acceptUpload, {
    workspaceId,
    documentId: null,
    name,
    words: wordsOf(name),
    externalId: null,
    tags: null,
    fields: null,
    blobId,
    size: 100_000,
    sha256: randomBytes(32).toString('hex'),
    contentType: 'application/octet-stream',
    keyHash: null,
    correlationId: randomUUID(),
  });
  if (outcome !== 'accepted') throw new Error(`An upload was ${outcome}.`);
}
