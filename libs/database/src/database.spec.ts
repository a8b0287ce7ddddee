import { ConfigurationError, DependencyUnavailable } from '@mailroom/runtime';
import { FaultProxy, until, useSystems } from '@mailroom/testing';
import { Database } from './database';
import { describeSchema } from './schema-state';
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
