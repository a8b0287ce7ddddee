import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { Database, batched } from '@mailroom/database';
import { documentRoutines } from '@mailroom/documents';
import { DependencyUnavailable } from '@mailroom/runtime';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { FaultProxy, latch } from '@mailroom/testing';
import { limitRoutines } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';
import { VERDICT } from './routine-calls';

afterEach(() => jest.restoreAllMocks());

eachDialect((install) => {
  /** Three scans that have begun, each in a workspace of its own. */
  async function scanning() {
    const { system, tables, calls } = await install();
    const url = system.settings('scan-worker').secret('DATABASE_URL');
    const scanner = await system.connect(url, true);
    const uploads = [];
    const leases = [];
    for (const content of ['a', 'bb', 'ccc']) {
      uploads.push(await system.upload(content, await system.createWorkspace()));
      leases.push(await calls.lease(uploads.at(-1).jobId));
    }
    const batches = jest.spyOn(scanner.dialect, 'runBatch');
    const begin = (keys) => Promise.all(keys.map((key) => scanner.call(beginScan, key)));
    const record = (key, verdict = {}, database = scanner) =>
      database.callOne(recordVerdict, { ...key, ...VERDICT, ...verdict });
    const statuses = () =>
      Promise.all(
        uploads.map(async ({ jobId }) => (await tables.row('job', { id: jobId })).status),
      );
    return { system, url, uploads, leases, batches, begin, record, statuses };
  }

  describe('calls that share a round trip', () => {
    test('each get their own answer, under their own lease and workspace', async () => {
      const { leases, batches, begin } = await scanning();
      const [first, second, third] = leases;

      const answers = await begin([third, { ...second, workspaceId: third.workspaceId }, first]);

      expect(batches).toHaveBeenCalledTimes(1);
      expect(answers).toMatchObject([[{ size: 3 }], [], [{ size: 1 }]]);
    });

    test("do not share one's error", async () => {
      const { leases, begin, record, statuses } = await scanning();
      await begin(leases);

      const ends = await Promise.allSettled([
        record(leases[0]),
        record(leases[1], { status: 'harmless' }),
        record(leases[2]),
      ]);

      expect(ends).toMatchObject([
        { value: { held: true } },
        { status: 'rejected' },
        { value: { held: true } },
      ]);
      expect(await statuses()).toEqual(['succeeded', 'running', 'succeeded']);
    });

    test("do not share one's wait for a lock, and nor do the calls after them", async () => {
      const { system, uploads, leases, begin, record, statuses } = await scanning();
      await begin(leases);
      const locked = latch();
      const unlock = latch();
      const holding = system.owner.transaction(async (query) => {
        const { workspaceId, documentId } = uploads[0];
        await system.owner.dialect.enterWorkspace(query, workspaceId);
        await query(`UPDATE mailroom.document SET name = 'held' WHERE id = '${documentId}'`);
        locked.open();
        await unlock.opened;
      });
      await locked.opened;

      const waiting = record(leases[0]);
      await record(leases[1]);
      await record(leases[2]);

      expect(await statuses()).toEqual(['running', 'succeeded', 'succeeded']);
      unlock.open();
      await holding;
      expect(await waiting).toMatchObject({ held: true });
    });

    test('are not sent again when the answer is lost, since they may have committed', async () => {
      const { system, url, leases, begin, record } = await scanning();
      await begin(leases);
      const proxy = await FaultProxy.to(system.server.port);
      system.onClose(() => proxy.close());
      const scanner = await system.connect(proxy.reroute(url), true);
      const alone = jest.spyOn(scanner.dialect, 'runCall');
      proxy.intercept((_, from) => (from === 'client' ? 'pass' : 'cut'));

      const ends = await Promise.allSettled(leases.map((lease) => record(lease, {}, scanner)));

      expect(ends).toEqual(
        Array(3).fill({ status: 'rejected', reason: expect.any(DependencyUnavailable) }),
      );
      expect(alone).not.toHaveBeenCalled();
    });

    test('each name their own actor', async () => {
      const { system, tables } = await install();
      const actor = new AsyncLocalStorage();
      const api = await Database.connect(system.settings('api').secret('DATABASE_URL'), {
        batches: true,
        actor: () => actor.getStore(),
      });
      system.onClose(() => api.close());
      const batches = jest.spyOn(api.dialect, 'runBatch');
      const uploads = [await system.upload(), await system.upload(), await system.upload()];
      const rescan = batched(documentRoutines.rescan);

      const answers = await Promise.all(
        ['key:first', '', 'key:third'].map((name, index) =>
          actor.run(name, () =>
            api.callOne(rescan, { ...uploads[index], keyHash: null, correlationId: randomUUID() }),
          ),
        ),
      );

      expect(batches).toHaveBeenCalledTimes(1);
      const events = await Promise.all(
        answers.map(({ jobId }) => tables.row('event', { job_id: jobId })),
      );
      expect(events.map((event) => event.actor)).toEqual([
        'key:first',
        expect.stringContaining('_api_'),
        'key:third',
      ]);
    });
  });

  describe('a claim of several jobs', () => {
    test('serves workspaces in turn, and gives each job its own lease', async () => {
      const { system, calls } = await install();
      const workspaces = [await system.createWorkspace(), await system.createWorkspace()];
      for (const index of [0, 0, 0, 1, 1]) await system.upload('text', workspaces[index]);

      const taken = await calls.takeUpTo(4);

      const order = taken.map(({ workspaceId }) => workspaces.indexOf(workspaceId)).join('');
      expect(['0101', '1010']).toContain(order);
      expect(new Set(taken.map(({ leaseToken }) => leaseToken)).size).toBe(4);
      expect(taken.at(-1).more).toBe(true);
      expect(await calls.takeUpTo(4)).toMatchObject([{ outcome: 'claimed', more: false }]);
    });

    test('from the only lane takes the oldest, but none that needs a closer look', async () => {
      const { system, tables, calls } = await install();
      const ids = [];
      while (ids.length < 8) ids.push((await system.upload()).jobId);
      await tables.update('job', { attempts: 99 }, { id: ids[2] });
      await tables.update('job', { unanswered: true }, { id: ids[3] });
      await tables.update('job', { due_at: '2999-01-01T00:00:00.000Z' }, { id: ids[4] });

      const taken = await calls.takeUpTo(4);

      expect(taken.map(({ jobId }) => jobId).sort()).toEqual(
        [0, 1, 5, 6].map((at) => ids[at]).sort(),
      );
      expect(new Set(taken.map(({ leaseToken }) => leaseToken)).size).toBe(4);
      expect(taken.at(-1)).toMatchObject({ outcome: 'claimed', attempt: 1, more: true });
    });

    test.each([
      ['has a wake-up', ({ calls }) => calls.dispatch()],
      ["is under its kind's cap", ({ tables }) => tables.update('job_kind', { max_running: 5 })],
      [
        "is under its workspace's cap",
        async ({ system }, workspaceId) =>
          (await system.as('api')).call(limitRoutines.set, {
            workspaceId,
            changes: { runningJobs: 5 },
          }),
      ],
    ])('ends before a job that %s, whose claim could wait for a lock', async (_, arrange) => {
      const installed = await install();
      const { system, calls } = installed;
      const [{ workspaceId }] = await Promise.all([1, 2, 3].map(() => system.upload()));
      await arrange(installed, workspaceId);

      const one = [{ outcome: 'claimed', more: true }];
      expect(await calls.takeUpTo(4)).toMatchObject(one);
      expect(await calls.takeUpTo(4, { afterWorkspaceId: workspaceId })).toMatchObject(one);
    });
  });
});
