import { describe } from '@jest/globals';
import {
  startPostgresServer,
  useSystems,
  type SystemOptions,
  type Systems,
  type TestSystem,
} from '@mailroom/testing';
import { RoutineCalls } from './routine-calls';

interface Installed {
  system: TestSystem;
  tables: TestSystem['tables'];
  calls: RoutineCalls;
}

/** Declares the same tests once for each database server. */
export function eachDialect(
  declare: (install: (options?: SystemOptions) => Promise<Installed>, systems: Systems) => void,
): void {
  describe('on PostgreSQL', () => {
    const systems = useSystems(startPostgresServer);
    declare(async (options) => {
      const system = await systems.install(options);
      return { system, tables: system.tables, calls: new RoutineCalls(system) };
    }, systems);
  });
}
