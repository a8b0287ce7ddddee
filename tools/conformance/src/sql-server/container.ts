import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// The oldest version that Mailroom supports.
const IMAGE = 'mcr.microsoft.com/mssql/server:2019-latest';
const ALLOW_CONTAINED_USERS =
  "EXEC sp_configure 'contained database authentication', 1; RECONFIGURE;";

interface Container {
  url: string;
  stop(): Promise<unknown>;
}

export function hasDocker(): boolean {
  const sockets = ['/var/run/docker.sock', join(homedir(), '.docker/run/docker.sock')];
  return Boolean(process.env.DOCKER_HOST) || sockets.some(existsSync);
}

/** Starts the Developer edition, and accepts its licence to do so. */
export async function startContainer(): Promise<Container> {
  const { MSSQLServerContainer } = await import('@testcontainers/mssqlserver');
  const password = `Mr1-${randomBytes(16).toString('hex')}`;
  const container = await new MSSQLServerContainer(process.env.MSSQL_TEST_IMAGE || IMAGE)
    .acceptLicense()
    .withPassword(password)
    .start();

  const { exitCode, output } = await container.exec([
    '/opt/mssql-tools18/bin/sqlcmd',
    '-C',
    '-b',
    '-l',
    '60',
    '-U',
    'sa',
    '-P',
    password,
    '-Q',
    ALLOW_CONTAINED_USERS,
  ]);
  if (exitCode !== 0) {
    await container.stop();
    throw new Error(`The container would not allow contained users: ${output}`);
  }
  return {
    url: `mssql://sa:${password}@${container.getHost()}:${container.getPort()}/master?sslmode=require`,
    stop: () => container.stop(),
  };
}
