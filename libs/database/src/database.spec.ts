import { certifyDatabase } from '@mailroom/capability';
import { jobSummaries } from '@mailroom/job-truth';
import { ConfigurationError, DependencyUnavailable } from '@mailroom/runtime';
import { FaultProxy, MIGRATIONS, until, useSystems } from '@mailroom/testing';
import { Database } from './database';
import { migrate } from './migrate';
import { describeSchema } from './schema-state';

const systems = useSystems();

async function behindProxy(options) {
  const system = await systems.install();
  const proxy = await FaultProxy.to(system.server.port);
  system.onClose(() => proxy.close());
  const database = await Database.connect(
    proxy.reroute(system.credentials.api.DATABASE_URL),
    options,
  );
  system.onClose(() => database.close());
  return { system, proxy, database };
}

test('a forgotten value never matches every row', async () => {
  const system = await systems.install();
  const { workspaceId } = await system.upload();
  const api = await system.as('api');

  const where = { id: undefined };

  const found = api.read(workspaceId, (manager) => manager.find(jobSummaries, { where }));
  await expect(found).rejects.toThrow(/undefined/i);

  const built = api.read(workspaceId, (manager) =>
    manager.createQueryBuilder(jobSummaries, 'job').where(where).getMany(),
  );
  expect(await built).toEqual([]);
});

test("a pooled connection does not keep the last reader's workspace", async () => {
  const system = await systems.install();
  const { workspaceId } = await system.upload();
  const api = await Database.connect(system.credentials.api.DATABASE_URL, {
    poolSize: 1,
    views: [jobSummaries],
  });
  system.onClose(() => api.close());

  expect(await api.read(workspaceId, (manager) => manager.find(jobSummaries))).toHaveLength(1);

  expect(await api.query('SELECT * FROM mailroom.job_summary')).toEqual([]);
});

test('a connection that stops answering is given up, and not used again', async () => {
  const { proxy, database } = await behindProxy({ poolSize: 1, timeoutMs: 2000 });
  let silenced;
  proxy.intercept((_, __, link) => (link === (silenced ??= link) ? 'hold' : 'pass'));

  await expect(database.call(describeSchema, {})).rejects.toThrow(DependencyUnavailable);

  expect(await database.call(describeSchema, {})).not.toEqual([]);
});

test('a connection that breaks inside a transaction is an outage, and the pool recovers', async () => {
  const { proxy, database } = await behindProxy({ poolSize: 1 });

  const broken = database.transaction(async (query) => {
    proxy.cut();
    await query('SELECT 1');
  });

  await expect(broken).rejects.toThrow(DependencyUnavailable);
  await expect(database.call(describeSchema, {})).rejects.toThrow(DependencyUnavailable);
  proxy.release();
  expect(await database.call(describeSchema, {})).not.toEqual([]);
});

test('hints arrive, and go on after a lost connection', async () => {
  const { system, proxy, database } = await behindProxy({});
  let hints = 0;
  database.onHint('mailroom_outbox', () => (hints += 1));
  await until(() => hints > 0);

  proxy.cut();
  proxy.release();
  await until(() => hints > 1);
  const afterReconnecting = hints;
  await system.upload();

  expect(await until(() => hints > afterReconnecting)).toBe(true);
});

test('a bad DATABASE_URL is named as the cause, and never quoted', async () => {
  const { ownerUrl } = await systems.empty();
  const wrongPassword = Object.assign(new URL(ownerUrl), { password: 'hunter2' }).href;

  for (const url of [
    'mysql://u:hunter2@127.0.0.1/db',
    'hunter2',
    wrongPassword,
    `${ownerUrl}_absent`,
  ]) {
    const error = await Database.connect(url).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ConfigurationError);
    expect(error.message).toContain('DATABASE_URL');
    expect(error.message).not.toContain('hunter2');
  }
});

describe('on PostgreSQL', () => {
  test('a superuser may not own the schema, since policies would not bind its routines', async () => {
    const system = await systems.empty();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));

    await expect(migrate(superuser, MIGRATIONS)).rejects.toThrow('bypasses row-level security');
  });

  test.each([
    ['bypasses row-level security', (login) => `ALTER ROLE ${login} BYPASSRLS`],
    ['can create roles', (login) => `ALTER ROLE ${login} CREATEROLE`],
    ['holds the role pg_read_all_data', (login) => `GRANT pg_read_all_data TO ${login}`],
    ['can create objects in the schema', (login) => `GRANT CREATE ON SCHEMA mailroom TO ${login}`],
    ['can pass its roles on', (login) => `GRANT mailroom_api TO ${login} WITH ADMIN OPTION`],
    [
      'owner bypasses row-level security',
      () => 'ALTER VIEW mailroom.job_summary OWNER TO postgres',
    ],
  ])('an app whose login %s is refused', async (power, statement) => {
    const system = await systems.install();
    const superuser = await system.connect(system.server.administratorUrl(system.ownerUrl));
    await superuser.query(statement(new URL(system.credentials.api.DATABASE_URL).username));

    await expect(certifyDatabase(await system.as('api'), system.manifest('api'))).rejects.toThrow(
      power,
    );
  });

  test('every routine that runs as the owner fixes its search path, and none is public', async () => {
    const { owner } = await systems.install();

    const unsafe = await owner.query(`
      SELECT proname FROM pg_proc WHERE pronamespace = 'mailroom'::regnamespace
        AND ((prosecdef AND proconfig IS DISTINCT FROM '{"search_path=mailroom, pg_temp"}')
          OR has_function_privilege('public', oid, 'EXECUTE'))`);

    expect(unsafe).toEqual([]);
  });
});
