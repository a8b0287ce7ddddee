import { EventEmitter } from 'node:events';
import type { Pool } from 'pg';
import type { JobQueue } from './job-queue';
import type { Scanner } from './scanner';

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

export async function startWorker(pool: Pool, queue: JobQueue, scanner: Scanner): Promise<void> {
  await pool.query(CREATE_TABLE);
  await queue.consume(pool, scanner.concurrency, async (id) => {
    const values = [id, await scanner.scan(id)];
    await pool.query({ name: 'verdict', text: RECORD_VERDICT, values });
  });
}

export async function listenForVerdicts(pool: Pool): Promise<EventEmitter> {
  const verdicts = new EventEmitter().setMaxListeners(0);
  const listener = await pool.connect();
  listener.on('notification', ({ payload = '' }) => {
    const [id = '', status] = payload.split(' ');
    verdicts.emit(id, status);
  });
  await listener.query('LISTEN verdict');
  return verdicts;
}
