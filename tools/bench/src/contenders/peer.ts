import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { freePort, installationRoot, startAzurite, startPostgres } from '@mailroom/local-services';
import type { QueueName } from '../peer/job-queue';
import type { Contender } from './contender';
import { startNode } from './start-node';

/** The pipeline that a team would write by hand, on the given job queue. */
export function peer(queue: QueueName): Contender {
  return async (ground) => {
    const { directory, signal, own } = ground;
    const postgres = await own(startPostgres({ directory: join(directory, 'postgres'), signal }));
    const azurite = await own(startAzurite({ directory: join(directory, 'azurite'), signal }));
    const [port, key] = [await freePort(), randomUUID()];
    const env = {
      NODE_ENV: 'production',
      DATABASE_URL: postgres.ownerUrl,
      STORAGE_CONNECTION_STRING: azurite.connectionString,
      PORT: String(port),
      API_KEY: key,
    };

    const pids: Record<string, number> = {};
    // The worker goes first, since it creates the tables and the container.
    for (const name of ['worker', 'api']) {
      const args = [join(installationRoot(), 'dist/tools/bench/main.js'), 'peer', name, queue];
      const isReady = (output: string): boolean => /^ready$/m.test(output);
      pids[name] = (await startNode(ground, { name, args, env, isReady })).pid;
    }
    return { api: { url: `http://127.0.0.1:${port}`, key }, pids };
  };
}
