import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ConfigurationError, DependencyUnavailable } from '@mailroom/runtime';
import { FaultProxy, latch, until, useSystems } from '@mailroom/testing';
import { Database } from './database';
import { REQUIRED_SCHEMA_VERSION, describeSchema } from './schema-state';

const THIS_BUILD = { builtFor: REQUIRED_SCHEMA_VERSION };
import { defineView } from './view';

const systems = useSystems();
const jobSummaries = defineView('job_summary', { id: 'uuid' });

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
  const { system, database: api } = await behindProxy({ views: [jobSummaries] });
  const { workspaceId } = await system.upload();

  const where = { id: undefined };

  const found = api.read(workspaceId, (manager) => manager.find(jobSummaries, { where }));
  await expect(found).rejects.toThrow(/undefined/i);

  const built = api.read(workspaceId, (manager) =>
    manager.createQueryBuilder(jobSummaries, 'job').where(where).getMany(),
  );
  expect(await built).toEqual([]);
});

test("a pooled connection does not keep the last reader's workspace", async () => {
  const { system, database: api } = await behindProxy({ poolSize: 1, views: [jobSummaries] });
  const { workspaceId } = await system.upload();

  expect(await api.read(workspaceId, (manager) => manager.find(jobSummaries))).toHaveLength(1);

  expect(await api.query('SELECT * FROM mailroom.job_summary')).toEqual([]);
});

test('a connection that stops answering is given up, and not used again', async () => {
  const { proxy, database } = await behindProxy({ poolSize: 1, timeoutMs: 2000 });
  let silenced;
  proxy.intercept((_, __, link) => (link === (silenced ??= link) ? 'hold' : 'pass'));

  await expect(database.call(describeSchema, THIS_BUILD)).rejects.toThrow(DependencyUnavailable);

  expect(await database.call(describeSchema, THIS_BUILD)).not.toEqual([]);
});

test('one call that finds the server read-only retires every connection from before it', async () => {
  const { owner } = await systems.empty();
  const allOpen = latch();
  let opened = 0;
  const leaveReadOnly = async (query) => {
    await query('SET default_transaction_read_only = on');
    if (++opened === 3) allOpen.open();
    await allOpen.opened;
  };
  await Promise.all([1, 2, 3].map(() => owner.transaction(leaveReadOnly)));
  const write = () => owner.query('CREATE TABLE public.written ()');

  await expect(write()).rejects.toThrow(DependencyUnavailable);

  expect(await write()).toEqual([]);
});

test('statements are named, and hints awaited, only where the start-up key names the session', async () => {
  const { system, proxy, database: direct } = await behindProxy({ poolSize: 1 });
  const habitsOf = async (database) => {
    await database.call(describeSchema, THIS_BUILD);
    const named = await database.query('SELECT name FROM pg_prepared_statements');
    return { named: named.length, ...database.onHint('marker', () => undefined) };
  };
  expect(await habitsOf(direct)).toEqual({ named: 1, pollMs: 1000 });

  const KEY_HEADER = 'K\0\0\0\x0c';
  proxy.intercept((chunk, from) => {
    const at = from === 'server' ? chunk.indexOf(KEY_HEADER) : -1;
    if (at >= 0) chunk.writeInt32BE(-1, at + KEY_HEADER.length);
    return 'pass';
  });
  const url = proxy.reroute(system.credentials.api.DATABASE_URL);

  expect(await habitsOf(await system.connect(url))).toEqual({ named: 0, pollMs: 200 });
});

test('a connection that breaks inside a transaction is an outage, and the pool recovers', async () => {
  const { proxy, database } = await behindProxy({ poolSize: 1 });

  const broken = database.transaction(async (query) => {
    proxy.cut();
    await query('SELECT 1');
  });

  await expect(broken).rejects.toThrow(DependencyUnavailable);
  await expect(database.call(describeSchema, THIS_BUILD)).rejects.toThrow(DependencyUnavailable);
  proxy.release();
  expect(await database.call(describeSchema, THIS_BUILD)).not.toEqual([]);
});

test('a connection that the server ends as it opens is an outage, not a crash', async () => {
  const { server, ownerUrl, owner } = await systems.empty();
  const READY = 'Z\0\0\0\x05I';
  let doomed = false;
  let kept = [];
  // A busy process reads the server's welcome and its farewell in one piece. This makes sure of it.
  const relay = createServer((client) => {
    const upstream = client.pipe(connect(server.port, '127.0.0.1'));
    for (const socket of [client, upstream]) socket.on('error', () => socket.destroy());
    upstream.on('end', () => client.end(Buffer.concat(kept)));
    upstream.on('data', (chunk) => {
      if (doomed && (kept.length > 0 || chunk.includes(READY))) kept.push(chunk);
      else client.write(chunk);
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const url = Object.assign(new URL(ownerUrl), { port: relay.address().port });
  const database = await Database.connect(url.href);

  try {
    await database.transaction(async () => {
      doomed = true;
      const onNewConnection = database.query('SELECT 1').catch((error) => error);
      await until(() => kept.length > 0);
      await owner.query(`
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND state = 'idle' AND query = ''`);
      expect(await onNewConnection).toBeInstanceOf(DependencyUnavailable);
      doomed = false;
      kept = [];
    });

    expect(await database.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  } finally {
    await database.close();
    relay.close();
  }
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

test("a deadlock's victim runs again, and both transactions commit", async () => {
  const { owner } = await systems.empty();
  const first = latch();
  const second = latch();
  let runs = 0;
  const lockBoth = (own, other, mine, theirs) =>
    owner.transaction(async (query) => {
      runs += 1;
      await query('SELECT pg_advisory_xact_lock($1)', [own]);
      mine.open();
      await theirs.opened;
      await query('SELECT pg_advisory_xact_lock($1)', [other]);
    });

  await Promise.all([lockBoth(1, 2, first, second), lockBoth(2, 1, second, first)]);

  expect(runs).toBe(3);
});

test('a transient error that does not pass ends as an outage, after four tries', async () => {
  const { owner } = await systems.empty();
  await owner.query('CREATE SEQUENCE public.tries');

  const doomed = owner.query(
    `DO $$ BEGIN PERFORM nextval('public.tries'); RAISE deadlock_detected; END $$`,
  );

  await expect(doomed).rejects.toThrow(DependencyUnavailable);
  expect(await owner.query('SELECT last_value::int FROM public.tries')).toEqual([
    { last_value: 4 },
  ]);
});

test('a changed URL is used only once it has passed, and calls in flight finish', async () => {
  const system = await systems.install();
  const { api, dispatcher } = system.credentials;
  const loginOf = async (database) => (await database.query('SELECT session_user AS name'))[0].name;
  let url = api.DATABASE_URL;
  const reports = [];
  const database = await Database.connect(() => url, {
    vet: async (candidate) => {
      if ((await loginOf(candidate)).includes('dispatcher')) throw new Error('not ours');
    },
    onRotation: (error) => reports.push(error?.message),
  });
  system.onClose(() => database.close());

  url = dispatcher.DATABASE_URL;
  await until(async () => (await loginOf(database)) && reports.length > 0);
  expect(await loginOf(database)).toMatch(/api_1$/);

  const switched = latch();
  const inFlight = database.transaction(async (query) => {
    await switched.opened;
    return loginOf({ query });
  });
  await system.provision({ rotate: true });
  url = system.credentials.api.DATABASE_URL;
  await until(async () => /api_2$/.test(await loginOf(database)));
  switched.open();

  expect(await inFlight).toMatch(/api_1$/);
  expect(new Set(reports)).toEqual(new Set(['not ours', undefined]));
});
