import { describe } from '@jest/globals';
import {
  startPostgresServer,
  useSystems,
  type SystemOptions,
  type Systems,
  type TestSystem,
} from '@mailroom/testing';
import { RoutineCalls } from './routine-calls';
import { connectSqlServer } from './sql-server/server';

interface Installed {
  system: TestSystem;
  tables: TestSystem['tables'];
  calls: RoutineCalls;
}

/** Declares the same tests once for each database server. */
export function eachDialect(
  declare: (install: (options?: SystemOptions) => Promise<Installed>, systems: Systems) => void,
): void {
  const url = process.env.MSSQL_TEST_URL;
  const servers = {
    PostgreSQL: startPostgresServer,
    // Without one its tests do not exist, so they cannot count as passed.
    ...(url && { 'SQL Server': () => connectSqlServer(url) }),
  };
  describe.each(Object.entries(servers))('on %s', (_, startServer) => {
    const systems = useSystems(startServer);
    declare(async (options) => {
      const system = await systems.install(options);
      return { system, tables: system.tables, calls: new RoutineCalls(system) };
    }, systems);
  });
}
