import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { Database } from '@mailroom/database';
import { startAzurite, type LocalAzurite } from '@mailroom/local-services';
import { startPostgresServer, type DatabaseServer } from './database-server';
import { TestSystem, type SystemOptions } from './test-system';

export interface Systems {
  /** A fresh installation with empty queues, closed after the test. */
  install(options?: SystemOptions): Promise<TestSystem>;
  /** The same on an empty database, for tests of migration itself. */
  empty(): Promise<TestSystem>;
}

/** Starts a database server and Azurite for the tests of the enclosing block. */
export function useSystems(startServer = startPostgresServer): Systems {
  const open: TestSystem[] = [];
  let folder: string;
  let server: DatabaseServer;
  let azurite: LocalAzurite;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'mailroom-test-'));
    await Promise.all([
      startServer(join(folder, 'database')).then((started) => (server = started)),
      startAzurite({ directory: join(folder, 'azurite') }).then((started) => (azurite = started)),
    ]);
  });
  afterEach(async () => {
    for (const system of open.splice(0)) await system.close();
  });
  afterAll(async () => {
    await Promise.all([server.stop(), azurite.stop()]);
    rmSync(folder, { recursive: true });
  });

  const empty = async (): Promise<TestSystem> => {
    const ownerUrl = await server.createDatabase();
    const system = new TestSystem(server, azurite, ownerUrl, await Database.connect(ownerUrl));
    open.push(system);
    return system;
  };
  return {
    empty,
    async install(options = {}) {
      const system = await empty();
      await system.install(options);
      return system;
    },
  };
}
