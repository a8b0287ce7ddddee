import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Client, escapeLiteral } from 'pg';
import { LOOPBACK, freePort } from './free-port';
import { startService, type LocalService, type ServiceOptions } from './local-service';
import { stopLeftover } from './pid-file';
import { Cluster, SUPERUSER } from './postgres-cluster';
import { keepSecrets } from './private-file';
import { prepareHome } from './service-home';

interface PostgresOptions extends ServiceOptions {
  port?: number;
  /** False skips fsync: faster, and safe against everything but a crash of the machine. */
  durable?: boolean;
  /** Added to each flush of the log, to stand in for a slower disk. */
  flushDelayMs?: number;
}

export interface LocalPostgres extends LocalService {
  port: number;
  /** The superuser, in the database `postgres`. */
  superuserUrl: string;
  /** The role that migrates and provisions, in the database `mailroom`. */
  ownerUrl: string;
}

const OWNER = 'mailroom_owner';
const DATABASE = 'mailroom';

/** Starts PostgreSQL on loopback, with an empty database the first time. */
export async function startPostgres(options: PostgresOptions): Promise<LocalPostgres> {
  const home = prepareHome('postgres', options);
  const durable = options.durable ?? true;
  const passwords = keepSecrets(join(home.directory, 'secrets.json'), () => ({
    superuser: randomBytes(24).toString('hex'),
    owner: randomBytes(24).toString('hex'),
  }));

  await stopLeftover(home.pidFile);
  const cluster = new Cluster(home);
  await cluster.create(passwords.superuser, durable);

  const port = options.port ?? (await freePort());
  const superuserUrl = `postgres://${SUPERUSER}:${passwords.superuser}@${LOOPBACK}:${port}/postgres`;
  const ownerUrl = `postgres://${OWNER}:${passwords.owner}@${LOOPBACK}:${port}/${DATABASE}`;
  const service = await startService({
    ...cluster.server({
      port,
      listen_addresses: LOOPBACK,
      unix_socket_directories: '',
      max_connections: 200,
      fsync: durable ? 'on' : 'off',
      commit_delay: (options.flushDelayMs ?? 0) * 1000,
      commit_siblings: 0,
      // A failed statement and its details can hold file names and passwords.
      log_min_error_statement: 'panic',
      log_error_verbosity: 'terse',
    }),
    signal: home.signal,
    beforeLaunch: () => cluster.removeDeadServersLock(),
    isReady: () => withClient(superuserUrl, () => Promise.resolve(true)),
  });

  try {
    await withClient(superuserUrl, (client) => createOwnerAndDatabase(client, passwords.owner));
  } catch (error) {
    await service.stop();
    throw error;
  }
  return Object.assign(service, { port, superuserUrl, ownerUrl });
}

// Like the administrator of a managed server, the owner is subject to row-level security.
async function createOwnerAndDatabase(client: Client, password: string): Promise<void> {
  const role = await client.query('SELECT FROM pg_roles WHERE rolname = $1', [OWNER]);
  if (role.rowCount === 0) {
    await client.query(
      `CREATE ROLE ${OWNER} LOGIN CREATEROLE CREATEDB PASSWORD ${escapeLiteral(password)}`,
    );
  }
  const database = await client.query('SELECT FROM pg_database WHERE datname = $1', [DATABASE]);
  if (database.rowCount === 0) await client.query(`CREATE DATABASE ${DATABASE} OWNER ${OWNER}`);
}

async function withClient<Result>(
  connectionString: string,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ connectionString, ssl: false, connectionTimeoutMillis: 10_000 });
  // A lost connection also rejects the call in progress, which is where it is reported.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return await use(client);
  } finally {
    await client.end();
  }
}
