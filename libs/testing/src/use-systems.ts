import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach } from '@jest/globals';
import { Database, migrate } from '@mailroom/database';
import { startAzurite, type LocalAzurite } from '@mailroom/local-services';
import { startPostgresServer, type DatabaseServer } from './database-server';
import { scratchFolder } from './scratch-folder';
import { MIGRATIONS, TestSystem, type SystemOptions } from './test-system';

export interface Systems {
  /** A fresh installation with empty queues, closed after the test, or shared if `beforeAll` asks. */
  install(options?: SystemOptions): Promise<TestSystem>;
  /** The same on an empty database, for tests of migration itself. */
  empty(): Promise<TestSystem>;
}

/** Starts a database server and Azurite for the tests of the enclosing block. */
export function useSystems(startServer = startPostgresServer): Systems {
  const open: TestSystem[] = [];
  let shared = 0;
  let template: Promise<string> | undefined;
  let folder: string;
  let server: DatabaseServer;
  let azurite: LocalAzurite;

  beforeAll(async () => {
    folder = scratchFolder();
    await Promise.all([
      startServer(join(folder, 'database')).then((started) => (server = started)),
      startAzurite({ directory: join(folder, 'azurite') }).then((started) => (azurite = started)),
    ]);
  });
  beforeEach(() => {
    shared = open.length;
  });
  afterEach(async () => {
    for (const system of open.splice(shared)) await system.close();
  });
  afterAll(async () => {
    for (const system of open.splice(0)) await system.close();
    await Promise.all([server.stop(), azurite.stop()]);
    rmSync(folder, { recursive: true });
  });

  const systemOn = async (ownerUrl: string): Promise<TestSystem> => {
    const system = new TestSystem(server, azurite, ownerUrl, await Database.connect(ownerUrl));
    open.push(system);
    await system.emptyQueues();
    return system;
  };
  return {
    empty: async () => systemOn(await server.createDatabase()),
    async install(options = {}) {
      const system = await systemOn(
        server.cloneDatabase
          ? await server.cloneDatabase(await (template ??= migratedDatabase(server)))
          : await migratedDatabase(server),
      );
      // Never part of the template: logins belong to the server, and tests alter them.
      await system.provisionApps(options);
      return system;
    },
  };
}

async function migratedDatabase(server: DatabaseServer): Promise<string> {
  const ownerUrl = await server.createDatabase();
  const owner = await Database.connect(ownerUrl);
  await migrate(owner, MIGRATIONS).finally(() => owner.close());
  return ownerUrl;
}
