import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasDocker, startContainer } from './container';

/** Jest's global set-up and tear-down share nothing but this. */
export const run = globalThis as { afterSqlServer?: () => unknown };

interface JestConfig {
  rootDir: string;
  testPathPatterns: {
    toExecutor(options: { rootDir: string }): { isMatch(path: string): boolean };
  };
}

/** Finds one SQL Server for the whole run, and names it to the tests in MSSQL_TEST_URL. */
export default async function setUp({ rootDir, testPathPatterns }: JestConfig): Promise<void> {
  const suite = join(__dirname, '..');
  const chosen = testPathPatterns.toExecutor({ rootDir });
  const runsSuite = readdirSync(suite).some((name) => chosen.isMatch(join(suite, name)));
  if (!runsSuite || process.env.MSSQL_TEST_URL) return;

  try {
    if (!hasDocker()) throw new Error('there is no Docker, and MSSQL_TEST_URL is not set');
    const container = await startContainer();
    process.env.MSSQL_TEST_URL = container.url;
    run.afterSqlServer = () => container.stop();
  } catch (error) {
    const line = `SQL Server was not tested: ${(error as Error).message.split('\n')[0] ?? ''}.`;
    if (process.env.MSSQL_TEST_REQUIRED === 'true') throw new Error(line, { cause: error });
    run.afterSqlServer = () => console.error(line);
  }
}
