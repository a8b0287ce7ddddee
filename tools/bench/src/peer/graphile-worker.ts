import { Logger, run, type Runner } from 'graphile-worker';
import type { Pool } from 'pg';
import { INSERT_DOCUMENT, type JobQueue } from './job-queue';

const INSERT_AND_ENQUEUE = `
  WITH inserted AS (${INSERT_DOCUMENT} RETURNING id)
  SELECT graphile_worker.add_job('scan', json_build_object('id', id)) IS NULL FROM inserted`;

// By default it prints a line for every job.
const errorsOnly = new Logger(() => (level: string, message: string) => {
  if (level === 'error') console.error(message);
});

export const graphileWorker: JobQueue = {
  producer: (pool) =>
    Promise.resolve(async (values) => {
      await pool.query({ name: 'enqueue', text: INSERT_AND_ENQUEUE, values });
    }),

  async consume(pool, concurrency, scan) {
    await runGraphile(pool, concurrency, scan);
  },
};

export function runGraphile(
  pool: Pool,
  concurrency: number,
  scan: (id: string) => Promise<void> | void,
): Promise<Runner> {
  return run({
    pgPool: pool,
    logger: errorsOnly,
    noHandleSignals: true,
    taskList: { scan: (payload) => scan((payload as { id: string }).id) },
    // The batching that its performance guide advises.
    preset: {
      worker: {
        concurrentJobs: concurrency,
        localQueue: { size: concurrency + 1 },
        completeJobBatchDelay: 0,
        failJobBatchDelay: 0,
      },
    },
  });
}
