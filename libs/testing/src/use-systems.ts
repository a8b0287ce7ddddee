import { afterAll, afterEach, beforeAll, beforeEach } from '@jest/globals';
import { startPostgresServer } from './database-server';
import { Servers } from './servers';
import type { SystemOptions, TestSystem } from './test-system';

export interface Systems {
  /** A fresh installation with empty queues, closed after the test, or shared if `beforeAll` asks. */
  install(options?: SystemOptions): Promise<TestSystem>;
  /** The same on an empty database, for tests of migration itself. */
  empty(): Promise<TestSystem>;
}

/** Gives the tests of the enclosing block a database server and an Azurite. */
export function useSystems(startServer = startPostgresServer): Systems {
  let servers: Servers;
  let shared = 0;
  beforeAll(async () => {
    servers = await Servers.start(startServer);
  });
  beforeEach(() => {
    shared = servers.openCount;
  });
  afterEach(() => servers.closeSystemsAfter(shared));
  afterAll(() => servers.stop());
  return { empty: () => servers.empty(), install: (options) => servers.install(options) };
}
