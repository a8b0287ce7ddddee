import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Database } from '@mailroom/database';
import { startPgBouncer, startPostgres } from '@mailroom/local-services';
import { TEMPLATE, copyMigratedCluster } from './migrated-cluster';

/** A server to test on, and the few statements that tests need in its own dialect. */
export interface DatabaseServer {
  readonly port: number;
  /** Makes an empty database, and returns its owner's URL. */
  createDatabase(): Promise<string>;
  /** The same with the schema in it, where a copy beats migrating. */
  copyMigratedDatabase?(): Promise<string>;
  /** The same database, as the server's administrator. */
  administratorUrl(ownerUrl: string): string;
  /** A parameter's place in a statement, from 0. */
  placeholder(index: number): string;
  /** Sets a session value that the row-level policies read, as any login may. */
  setContext(name: 'workspace_id' | 'background', value: string): string;
  grantExecute(routine: string, grantee: string): string;
  addToRole(role: string, member: string): string;
  removeFromRole(role: string, member: string): string;
  /** Only a server that the tests have started can be restarted. */
  restart?(): Promise<void>;
  stop(): Promise<void>;
}

/** With MAILROOM_TEST_POOLER=true, every URL that it gives leads through PgBouncer. */
export async function startPostgresServer(directory: string): Promise<DatabaseServer> {
  await copyMigratedCluster(directory);
  return startServerIn(directory);
}

/** A server that has never had Mailroom's schema, and so has none of its roles. */
export async function startBlankServer(directory: string): Promise<DatabaseServer> {
  return { ...(await startServerIn(directory)), copyMigratedDatabase: undefined };
}

async function startServerIn(directory: string): Promise<DatabaseServer> {
  const postgres = await startPostgres({ directory, durable: false });
  const owner = await Database.connect(postgres.ownerUrl);
  const [server] = await owner.query<{ version: string }>(
    "SELECT current_setting('server_version_num') AS version",
  );
  // Since 15 a copy goes through the log unless told otherwise, which takes three times as long.
  const strategy = Number(server?.version) >= 150_000 ? 'STRATEGY FILE_COPY' : '';
  const pooler =
    process.env.MAILROOM_TEST_POOLER === 'true'
      ? await startPgBouncer({
          directory: join(directory, 'pooler'),
          superuserUrl: postgres.superuserUrl,
        })
      : undefined;
  const inDatabase = (url: string, path: string): string =>
    new URL(path, pooler?.reroute(url) ?? url).href;
  return {
    port: (pooler ?? postgres).port,
    async createDatabase() {
      const name = `test_${randomBytes(6).toString('hex')}`;
      await owner.query(`CREATE DATABASE ${name}`);
      return inDatabase(postgres.ownerUrl, `/${name}`);
    },
    async copyMigratedDatabase() {
      const name = `test_${randomBytes(6).toString('hex')}`;
      await owner.query(`CREATE DATABASE ${name} TEMPLATE ${TEMPLATE} ${strategy}`);
      // A copy has everything but the database's own grants, which the first version sets.
      await owner.query(`REVOKE ALL ON DATABASE ${name} FROM PUBLIC`);
      return inDatabase(postgres.ownerUrl, `/${name}`);
    },
    administratorUrl: (ownerUrl) => inDatabase(postgres.superuserUrl, new URL(ownerUrl).pathname),
    placeholder: (index) => `$${index + 1}`,
    setContext: (name, value) => `SELECT set_config('mailroom.${name}', '${value}', true)`,
    grantExecute: (routine, grantee) =>
      `GRANT EXECUTE ON FUNCTION mailroom.${routine} TO ${grantee}`,
    addToRole: (role, member) => `GRANT ${role} TO ${member}`,
    removeFromRole: (role, member) => `REVOKE ${role} FROM ${member}`,
    restart: () => postgres.restart(),
    async stop() {
      await owner.close();
      await pooler?.stop();
      await postgres.stop();
    },
  };
}
