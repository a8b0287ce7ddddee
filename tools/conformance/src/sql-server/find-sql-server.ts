import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasDocker, startContainer } from './container';

type AfterRun = (() => unknown) | undefined;

interface JestConfig {
  rootDir: string;
  testPathPatterns: {
    toExecutor(options: { rootDir: string }): { isMatch(path: string): boolean };
  };
}

/** Finds one SQL Server for the whole run, and names it to the tests in MSSQL_TEST_URL. */
export async function findSqlServer({ rootDir, testPathPatterns }: JestConfig): Promise<AfterRun> {
  const suite = join(__dirname, '..');
  const chosen = testPathPatterns.toExecutor({ rootDir });
  const runsSuite = readdirSync(suite).some((name) => chosen.isMatch(join(suite, name)));
  if (!runsSuite || process.env.MSSQL_TEST_URL) return undefined;

  try {
    if (!hasDocker()) throw new Error('there is no Docker, and MSSQL_TEST_URL is not set');
    const container = await startContainer();
    process.env.MSSQL_TEST_URL = container.url;
    return () => container.stop();
  } catch (error) {
    const line = `SQL Server was not tested: ${(error as Error).message.split('\n')[0] ?? ''}.`;
    if (process.env.MSSQL_TEST_REQUIRED === 'true') throw new Error(line, { cause: error });
    return () => console.error(line);
  }
}
