import type { Pool, PoolClient } from 'pg';
import PgBoss from 'pg-boss';
import { INSERT_DOCUMENT, type JobQueue } from './job-queue';

const QUEUE = 'scan';
const SHORTEST_POLL_SECONDS = 0.5;

export const pgBoss: JobQueue = {
  async producer(pool) {
    const boss = await start(pool, { supervise: false, migrate: false });
    return async (values) => {
      const client = await pool.connect();
      try {
        await client.query('BEGIN');
        await client.query({ name: 'insert', text: INSERT_DOCUMENT, values });
        await boss.send(QUEUE, { id: values[0] }, { db: through(client) });
        await client.query('COMMIT');
        client.release();
      } catch (error) {
        // Closing the connection rolls the transaction back.
        client.release(true);
        throw error;
      }
    };
  },

  async consume(pool, concurrency, scan) {
    const boss = await start(pool, {});
    await boss.createQueue(QUEUE);
    const options = { pollingIntervalSeconds: SHORTEST_POLL_SECONDS, priority: false };
    for (let slot = 0; slot < concurrency; slot++) {
      const worker: string = await boss.work<{ id: string }>(QUEUE, options, async (jobs) => {
        for (const job of jobs) await scan(job.data.id);
        // Otherwise it waits out the interval, even with a backlog. Waking every worker would be
        // slower: they would fall into step, and all sleep at once.
        boss.notifyWorker(worker);
      });
    }
  },
};

function start(pool: Pool, options: PgBoss.ConstructorOptions): Promise<PgBoss> {
  const boss = new PgBoss({ db: through(pool), schedule: false, ...options });
  return boss.on('error', console.error).start();
}

function through(connection: Pool | PoolClient): PgBoss.Db {
  return { executeSql: (text, values) => connection.query(text, values) };
}
