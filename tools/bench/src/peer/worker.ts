import { createLog } from '@mailroom/runtime';
import { createScanEngine } from '@mailroom/scanning';
import type { Peer } from './run-peer';

const SCAN_LIMIT_MS = 60_000;

const CREATE_TABLE = `
  CREATE TABLE document (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    size bigint NOT NULL,
    sha256 text NOT NULL,
    status text NOT NULL DEFAULT 'pending',
    created_at timestamptz NOT NULL DEFAULT now(),
    scanned_at timestamptz
  )`;

const RECORD_VERDICT = `
  UPDATE document SET status = $2, scanned_at = now() WHERE id = $1
  RETURNING pg_notify('verdict', id || ' ' || status)`;

export async function startWorker({ settings, pool, uploads, queue }: Peer): Promise<void> {
  await pool.query(CREATE_TABLE);
  await uploads.create();
  const engine = createScanEngine(settings, createLog('peer', settings));
  const concurrency = settings.integer('WORKER_CONCURRENCY', { default: 8, min: 1, max: 1000 });

  await queue.consume(pool, concurrency, async (id) => {
    const abortSignal = AbortSignal.timeout(SCAN_LIMIT_MS);
    const download = await uploads.getBlobClient(id).download(0, undefined, { abortSignal });
    const content = download.readableStreamBody as AsyncIterable<Buffer>;
    const result = await engine.scan(content, abortSignal);
    if (result.status === 'no_verdict') throw new Error(result.detail);
    await pool.query({ name: 'verdict', text: RECORD_VERDICT, values: [id, result.status] });
  });
}
