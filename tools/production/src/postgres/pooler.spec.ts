import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database, defineView } from '@mailroom/database';
import { expectPromisesKept, useDrill } from '@mailroom/drill/use-drill';
import { installationRoot, startPgBouncer } from '@mailroom/local-services';
import { ConfigurationError } from '@mailroom/runtime';
import { until } from '@mailroom/testing';
import { HostedServer, SUPERUSER } from './hosted-server';
import { OWNER, Operator, administer, documented } from './operator';
import { ensurePgBouncer, newestPostgres } from './programs';

const LONG_MS = 900_000;

beforeAll(ensurePgBouncer, LONG_MS);

describe('through PgBouncer in transaction mode, with TLS verified on both sides', () => {
  const jobSummaries = defineView('job_summary', { id: 'uuid', workspaceId: 'uuid' });
  let server, pooler, operator, api;

  beforeAll(async () => {
    server = await HostedServer.create(await newestPostgres());
    await administer(server, documented('deploying.md', 'CREATE ROLE mailroom_owner'));
    operator = await Operator.of(server);
    const { certFile, keyFile } = server.certificate;
    pooler = await startPgBouncer({
      directory: join(operator.folder, 'pooler'),
      superuserUrl: server.url(SUPERUSER, 'postgres'),
      settings: {
        // So that all of a login's clients share one session.
        default_pool_size: 1,
        client_tls_sslmode: 'require',
        client_tls_cert_file: certFile,
        client_tls_key_file: keyFile,
        server_tls_sslmode: 'verify-full',
        server_tls_ca_file: certFile,
      },
    });
    operator.databaseUrl = server.url(OWNER, 'mailroom', pooler.port);
    await operator.install();
    await operator.shell('mailroom provision --out credentials --rotate --retire');
    api = await Database.connect(operator.credentials('api').DATABASE_URL, {
      views: [jobSummaries],
    });
  }, LONG_MS);
  afterAll(async () => {
    await api.close();
    await pooler.stop();
    await operator.close();
    await server.remove();
  });

  test('every app starts, files are scanned, and the commands work', async () => {
    const names = readdirSync(join(operator.folder, 'credentials')).map((file) =>
      file.replace('.env', ''),
    );
    const apps = Object.fromEntries(names.map((name) => [name, operator.start(name)]));
    await Promise.all(Object.values(apps).map((app) => app.logged('started')));
    const { port } = await apps.api.logged('listening');

    for (const MAILROOM_KEY of [await operator.createKey(), await operator.createKey()]) {
      const upload = `echo text > a.txt; mailroom upload --url http://127.0.0.1:${port} a.txt`;
      expect(await operator.shell(upload, { MAILROOM_KEY })).toContain('clean');
    }
    await operator.shell(
      'mailroom jobs list; mailroom reconcile; mailroom doctor --env-dir credentials',
    );

    const complaints = Object.values(apps).flatMap(({ lines }) =>
      lines.filter(({ level }) => level === 'error'),
    );
    expect(complaints).toEqual([]);
    await Promise.all(Object.values(apps).map((app) => app.kill()));
  });

  test("one workspace's context never reaches the next transaction of the shared session", async () => {
    const workspaces = await server.sql('SELECT id FROM mailroom.workspace', 'mailroom');
    expect(workspaces).toHaveLength(2);

    const rounds = Array.from({ length: 40 }, async (_, round) => {
      const { id } = workspaces[round % 2];
      const jobs = await api.read(id, (manager) => manager.find(jobSummaries));
      expect(new Set(jobs.map(({ workspaceId }) => workspaceId))).toEqual(new Set([id]));
      await expect(api.read(id, (manager) => manager.query('SELECT 1 / 0'))).rejects.toThrow(
        'zero',
      );
      expect(await api.query('SELECT * FROM mailroom.job_summary')).toEqual([]);
    });
    await Promise.all(rounds);

    expect(await api.query('SHOW statement_timeout')).toEqual([{ statement_timeout: '30s' }]);
  });

  test('a client that stays connected is still served after provisioning is repeated', async () => {
    const { DATABASE_URL } = operator.credentials('purge-worker');
    const worker = await Database.connect(DATABASE_URL, { poolSize: 1, timeoutMs: 8000 });
    const sessions = `FROM pg_stat_activity WHERE usename = '${new URL(DATABASE_URL).username}'`;

    await operator.shell('mailroom provision --out credentials');
    await until(async () => (await server.sql(`SELECT ${sessions}`)).length === 0);

    expect(await worker.query('SELECT 1 AS one').finally(() => worker.close())).toEqual([
      { one: 1 },
    ]);
  });

  test('a wrong password is a wrong setting, not an outage', async () => {
    const url = server.url('mailroom_owner:wrong', 'mailroom', pooler.port);

    await expect(Database.connect(url)).rejects.toThrow(ConfigurationError);
  });
});

test('the conformance suite passes through PgBouncer', () => {
  const args = ['node_modules/jest/bin/jest.js', 'tools/conformance'];

  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: installationRoot(),
    env: { ...process.env, MAILROOM_TEST_POOLER: 'true', MAILROOM_TEST_PRODUCTION: 'false' },
    encoding: 'utf8',
    timeout: LONG_MS,
    maxBuffer: 2 ** 26,
  });

  expect(status === 0 ? '' : stderr).toBe('');
});

describe('a drill', () => {
  const drill = useDrill();

  test('with every sort of fault passes through PgBouncer', () => {
    expectPromisesKept(drill('--pooler --uploads 40 --max-attempts 2 --lease 4'));
  });
});
