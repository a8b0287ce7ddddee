import { ConfigurationError, Settings } from '@mailroom/runtime';
import { Storage, UPLOADS_CONTAINER, queueName } from '@mailroom/storage';
import { startApi } from './api';
import { startCeiling } from './ceiling';
import { graphileWorker } from './graphile-worker';
import { openPool, type JobQueue, type QueueName } from './job-queue';
import { pgBoss } from './pg-boss';
import { createScanner } from './scanner';
import { listenForVerdicts, startWorker } from './worker';

const QUEUES: Record<QueueName, JobQueue> = {
  'graphile-worker': graphileWorker,
  'pg-boss': pgBoss,
};

/** One process of a hand-made pipeline. It runs until it is signalled. */
export async function runPeer([role, name]: string[]): Promise<void> {
  const settings = new Settings();
  const storage = new Storage(settings);
  const uploads = storage.container(UPLOADS_CONTAINER);
  const queue = Object.entries(QUEUES).find(([known]) => known === name)?.[1];

  if (name === 'none') {
    const scanner = createScanner(settings, uploads);
    await startApi(settings, uploads, startCeiling(storage.queue(queueName('scan')), scanner));
  } else if (queue === undefined) {
    throw new ConfigurationError('A peer needs the name of its job queue.');
  } else if (role === 'api') {
    const pool = openPool(settings.secret('DATABASE_URL'));
    const enqueue = await queue.producer(pool);
    const verdicts = await listenForVerdicts(pool);
    await startApi(settings, uploads, { enqueue, verdicts });
  } else {
    const pool = openPool(settings.secret('DATABASE_URL'));
    await startWorker(pool, queue, createScanner(settings, uploads));
  }
  console.log('ready');
}
