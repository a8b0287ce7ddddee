import { Pool } from 'pg';

export type QueueName = 'graphile-worker' | 'pg-boss';

/** The only part in which the peers differ. */
export interface JobQueue {
  /** Resolves to a function that commits a document's row and its scan job together. */
  producer(pool: Pool): Promise<(document: NewDocument) => Promise<void>>;
  /** Installs the queue's tables, and starts working. */
  consume(pool: Pool, concurrency: number, scan: (id: string) => Promise<void>): Promise<void>;
}

export type NewDocument = [id: string, name: string, size: number, sha256: string];

export const INSERT_DOCUMENT =
  'INSERT INTO document (id, name, size, sha256) VALUES ($1, $2, $3, $4)';

export function openPool(connectionString: string): Pool {
  // So large that no client or scan ever waits for a connection.
  const pool = new Pool({ connectionString, max: 20 });
  // `end` resolves before the connections have closed, so the server may still stop under them.
  const report = (error: Error): void => {
    if (!pool.ending) console.error(error);
  };
  return pool.on('error', report).on('connect', (client) => client.on('error', report));
}
