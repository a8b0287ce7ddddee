import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { freePort, installationRoot, startAzurite, startPostgres } from '@mailroom/local-services';
import type { Environment } from '@mailroom/runtime';
import {
  StorageAccount,
  UPLOADS_CONTAINER,
  queueName,
  settingName,
  type StorageScope,
} from '@mailroom/storage';
import type { QueueName } from '../peer/job-queue';
import type { Contender } from './contender';
import { startNode } from './start-node';

const SCOPES: StorageScope[] = [
  { type: 'container', name: UPLOADS_CONTAINER, rights: ['read', 'write'] },
  { type: 'queue', name: queueName('scan'), rights: ['add', 'process'] },
];
const DAY_MS = 86_400_000;

/** The pipeline that a team would write by hand on a job queue. Without one, it is the ceiling. */
export function peer(queue?: QueueName): Contender {
  return async (ground) => {
    const { directory, signal, own } = ground;
    const postgres =
      queue && (await own(startPostgres({ directory: join(directory, 'postgres'), signal })));
    const azurite = await own(startAzurite({ directory: join(directory, 'azurite'), signal }));
    const port = await freePort();
    const key = randomUUID();
    const env = {
      ...(await storageUrls(azurite.connectionString)),
      NODE_ENV: 'production',
      DATABASE_URL: postgres?.ownerUrl,
      PORT: String(port),
      API_KEY: key,
    };

    const pids: Record<string, number> = {};
    // The worker goes first, since it creates the tables.
    for (const name of queue ? ['scan-worker', 'api'] : ['api']) {
      const main = join(installationRoot(), 'dist/tools/bench/main.js');
      const args = [main, 'peer', name, queue ?? 'none'];
      const isReady = (output: string): boolean => /^ready$/m.test(output);
      pids[name] = (await startNode(ground, { name, args, env, isReady })).pid;
    }
    const serverPids = { azurite: azurite.pid, ...(postgres && { postgres: postgres.pid }) };
    return { api: { url: `http://127.0.0.1:${port}`, key }, pids, serverPids };
  };
}

async function storageUrls(connectionString: string): Promise<Environment> {
  const account = new StorageAccount(connectionString);
  const urls: Record<string, string> = {};
  for (const scope of SCOPES) {
    await account.ensure(scope);
    urls[settingName(scope)] = await account.sign(scope, new Date(Date.now() + DAY_MS));
  }
  return urls;
}
