import { BlobServiceClient, type ContainerClient } from '@azure/storage-blob';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { Pool } from 'pg';
import { startApi } from './api';
import { graphileWorker } from './graphile-worker';
import type { JobQueue, QueueName } from './job-queue';
import { pgBoss } from './pg-boss';
import { startWorker } from './worker';

const QUEUES: Record<QueueName, JobQueue> = {
  'graphile-worker': graphileWorker,
  'pg-boss': pgBoss,
};
// No client or scan ever waits for a connection.
const POOL_SIZE = 20;

export interface Peer {
  settings: Settings;
  pool: Pool;
  uploads: ContainerClient;
  queue: JobQueue;
}

/** One process of a hand-made pipeline. It runs until it is signalled. */
export async function runPeer([role, queueName]: string[]): Promise<void> {
  const queue = Object.entries(QUEUES).find(([name]) => name === queueName)?.[1];
  if (queue === undefined) throw new ConfigurationError('A peer needs the name of its job queue.');

  const settings = new Settings();
  const pool = new Pool({ connectionString: settings.secret('DATABASE_URL'), max: POOL_SIZE });
  pool.on('error', console.error).on('connect', (client) => client.on('error', console.error));
  const uploads = BlobServiceClient.fromConnectionString(
    settings.secret('STORAGE_CONNECTION_STRING'),
  ).getContainerClient('uploads');

  await (role === 'api' ? startApi : startWorker)({ settings, pool, uploads, queue });
  console.log('ready');
}
