import { randomUUID } from 'node:crypto';
import { deletionRoutines, requestRescan } from '@mailroom/documents';
import { backfillRoutines, claimRoutine } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { LONG_AGO, WORD_COUNT_WORKER } from '@mailroom/testing';
import { limitRoutines, readLimits } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';

const jobIds = (rows) => rows.map(({ jobId }) => jobId);
const DEFAULTS = { unused: 0, uploadsPerMinute: 60_000, storedBytes: 1e14, backlog: 1000 };

eachDialect((install) => {
  async function rig(options?) {
    const { system, tables, calls } = await install(options);
    const api = await system.as('api');
    const workspaceId = await system.createWorkspace();
    const uploads = async (count, workspace = workspaceId) => {
      const made = [];
      while (made.length < count) made.push(await system.upload('12345', workspace));
      return made;
    };
    return {
      system,
      tables,
      calls,
      api,
      workspaceId,
      uploads,
      limit: (changes) => api.call(limitRoutines.set, { workspaceId, changes }),
      allow: (values = {}) =>
        api.callOne(limitRoutines.allowUploads, { workspaceId, ...DEFAULTS, ...values }),
      async rescans(count, workspace = workspaceId) {
        const [{ documentId: id, jobId }] = await uploads(1, workspace);
        await calls.scan(jobId);
        const identity = { idempotencyKey: undefined, correlationId: randomUUID() };
        const made = [];
        while (made.length < count) {
          made.push((await requestRescan(api, { workspaceId: workspace, id }, identity)).jobId);
        }
        return made;
      },
    };
  }

  describe('a cap on running jobs', () => {
    test('holds against racing claims, and those that lose spend no attempt', async () => {
      const { system, tables, calls, limit, uploads } = await rig();
      const worker = await system.as('scan-worker');
      const messages = await Promise.all(jobIds(await uploads(10)).map((id) => system.wakeUp(id)));
      const claim = ({ backgroundJobId: jobId, ...message }) =>
        worker.callOne(claimRoutine, {
          ...message,
          jobId,
          kind: 'scan',
          hasRoom: true,
          leaseSeconds: 600,
          alone: true,
        });
      await limit({ runningJobs: 2 });

      // Many times, since claims overlap only once their connections are warm.
      for (let round = 0; round < 20; round += 1) {
        await tables.update('job', {
          status: 'queued',
          attempts: 0,
          lease_token: null,
          lease_until: null,
        });
        const claims = await Promise.all(messages.map(claim));
        expect(claims.filter(({ outcome }) => outcome === 'claimed')).toHaveLength(2);
      }

      expect(await tables.rows('job', { status: 'queued', attempts: 0 })).toHaveLength(8);
      expect(await calls.take()).toMatchObject({ jobId: null, more: true });
    });

    test('keeps the rest out of the window, which other workspaces use', async () => {
      const { system, calls, limit, uploads } = await rig();
      const capped = jobIds(await uploads(4));
      const others = jobIds(await uploads(3, await system.createWorkspace()));
      await limit({ runningJobs: 1 });

      expect(jobIds(await calls.dispatch()).sort()).toEqual([capped[0], ...others].sort());
      const lease = await calls.lease(capped[0]);
      expect(await calls.dispatch()).toEqual([]);

      await calls.fail(lease, { retryInMs: null });
      const next = (await calls.dispatch()).filter(({ purpose }) => purpose === 'wake_up');
      expect(jobIds(next)).toEqual([capped[1]]);
    });

    test("does not count a dead worker's job, or another kind's", async () => {
      const { tables, calls, limit, uploads } = await rig({ workers: [WORD_COUNT_WORKER] });
      const [scanned, crashed, next] = jobIds(await uploads(3));
      await limit({ runningJobs: 1 });
      await calls.scan(scanned);
      await calls.lease((await tables.row('job', { kind: 'word-count' })).id, 'word-count');
      await calls.crash(crashed);

      expect((await calls.claim(next)).outcome).toBe('claimed');
    });

    test('holds back jobs that more workers would not help, so they are no backlog', async () => {
      const { system, tables, calls, limit, uploads } = await rig();
      const [first] = await uploads(5);
      await tables.update('job', { due_at: LONG_AGO });
      await limit({ runningJobs: 2 });
      const scans = async () =>
        (await system.owner.call(reconciliationRoutines.measureKinds, {})).find(
          ({ kind }) => kind === 'scan',
        );

      const unserved = await scans();
      await calls.lease(first.jobId);

      expect([unserved.backlog, unserved.backlogSeconds > 86_400]).toEqual([2, true]);
      expect(await scans()).toMatchObject({ backlog: 1, backlogSeconds: 0, running: 1 });
    });

    test("goes to the workspace's uploads before its rescans", async () => {
      const { calls, limit, uploads, rescans } = await rig();
      await rescans(2);
      const [{ jobId }] = await uploads(1);
      await limit({ runningJobs: 1 });

      expect(jobIds(await calls.dispatch())).toEqual([jobId]);
    });
  });

  describe('work of low priority', () => {
    test("waits behind any workspace's later uploads", async () => {
      const { system, calls, uploads, rescans } = await rig({ dispatchWindow: 1 });
      const earlier = await rescans(2);
      const later = jobIds([
        ...(await uploads(1)),
        ...(await uploads(2, await system.createWorkspace())),
      ]);

      const served = [];
      while (served.length < 5) {
        served.push((await calls.dispatch())[0].jobId);
        await calls.lease(served.at(-1));
      }

      expect(served.slice(0, 3).sort()).toEqual(later.sort());
      expect(served.slice(3)).toEqual(earlier);
    });

    test('takes at most a quarter of the window', async () => {
      const { calls, rescans } = await rig({ dispatchWindow: 8 });
      const [first, second] = await rescans(5);

      expect(jobIds(await calls.dispatch()).sort()).toEqual([first, second].sort());
      expect(await calls.dispatch()).toEqual([]);
    });

    test('keeps a sixteenth of it, however many uploads wait', async () => {
      const { calls, uploads, rescans } = await rig({ dispatchWindow: 16 });
      const waiting = await rescans(3);
      await uploads(17);

      const sent = jobIds(await calls.dispatch());

      expect(sent).toHaveLength(16);
      expect(sent.filter((jobId) => waiting.includes(jobId))).toEqual([waiting[0]]);
    });

    test('has one turn in sixteen where the window is too narrow to share', async () => {
      const { calls, uploads, rescans } = await rig({ dispatchWindow: 1 });
      const waiting = await rescans(2);
      await uploads(17);

      const served = [];
      while (served.length < 17) {
        served.push((await calls.dispatch())[0].jobId);
        await calls.lease(served.at(-1));
      }

      expect(served.filter((jobId) => waiting.includes(jobId))).toEqual([waiting[0]]);
    });

    test("includes a backfill, and what follows from a rescan, but no upload's jobs", async () => {
      const { system, tables, calls, uploads, rescans } = await rig({
        workers: [WORD_COUNT_WORKER],
        disable: ['word-count'],
      });
      const [rescan] = await rescans(1);
      const [old, fresh] = await uploads(2);
      await calls.scan(old.jobId);
      await system.provision({ enable: ['word-count'] });
      await calls.scan(rescan);
      const { started } = await system.owner.callOne(backfillRoutines.batch, {
        all: false,
        kind: 'word-count',
        workspaceId: null,
        revision: null,
        after: null,
        limit: 10,
        isLive: true,
        dryRun: false,
        correlationId: randomUUID(),
      });
      await calls.scan(fresh.jobId);

      const jobs = (low_priority) => tables.rows('job', { kind: 'word-count', low_priority });
      const own = await tables.row('job', { kind: 'word-count', document_id: fresh.documentId });
      expect(started).toBeGreaterThan(0);
      expect(await jobs(true)).toHaveLength(started + 1);
      expect(await jobs(false)).toMatchObject([{ id: own.id }]);
    });
  });

  describe('allowing uploads', () => {
    test("racing replicas share one minute's worth, and are told how long to wait", async () => {
      const { tables, limit, allow } = await rig();
      await limit({ uploadsPerMinute: 3 });

      const answers = await Promise.all(Array.from({ length: 8 }, () => allow()));

      const refused = answers.filter(({ outcome }) => outcome === 'upload_rate');
      expect(answers.reduce((sum, { uploads }) => sum + uploads, 0)).toBe(3);
      expect(refused).toHaveLength(5);
      for (const { waitSeconds } of refused) {
        expect(waitSeconds).toBeGreaterThanOrEqual(1);
        expect(waitSeconds).toBeLessThanOrEqual(20);
      }
      await tables.update('upload_rate', { paid_until: LONG_AGO });
      expect((await allow()).outcome).toBe('allowed');
    });

    test('an allowance that was not used is given back', async () => {
      const { limit, allow } = await rig();
      await limit({ uploadsPerMinute: 1 });
      await allow();

      expect((await allow({ unused: 1 })).outcome).toBe('allowed');
      expect((await allow()).outcome).toBe('upload_rate');
    });

    test('the backlog counts uploads in and out of the window, and no rescan', async () => {
      const { calls, allow, uploads, rescans } = await rig({ dispatchWindow: 1 });
      await rescans(2);
      const [first] = await uploads(3);
      await calls.dispatch();

      expect(await allow({ backlog: 5 })).toMatchObject({ outcome: 'allowed', uploads: 2 });
      expect(await allow({ backlog: 3 })).toMatchObject({ outcome: 'backlog', uploads: 0 });
      await calls.scan(first.jobId);
      expect((await allow({ backlog: 3 })).outcome).toBe('allowed');
    });

    test("stored bytes are the workspace's own, and come back with a purge", async () => {
      const { system, calls, api, workspaceId, allow, uploads, rescans } = await rig();
      await rescans(1);
      const [{ documentId }] = await uploads(2);
      await uploads(1, await system.createWorkspace());
      expect(await allow({ storedBytes: 16 })).toMatchObject({ outcome: 'allowed', freeBytes: 1 });
      expect((await allow({ storedBytes: 15 })).outcome).toBe('stored_bytes');

      const deletion = { workspaceId, documentId, correlationId: randomUUID() };
      const { jobId } = await api.callOne(deletionRoutines.deleteDocument, deletion);
      const purger = await system.as('purge-worker');
      await purger.call(deletionRoutines.finishPurge, await calls.lease(jobId, 'purge'));

      expect((await readLimits(api, workspaceId)).usedBytes).toBe(10);
    });

    test('a change leaves the other limits, and a null goes back to the default', async () => {
      const { api, workspaceId, limit } = await rig();
      await limit({ runningJobs: 2, storedBytes: 5e12, backlog: 7 });

      await limit({ uploadsPerMinute: 9, backlog: null });

      expect(await readLimits(api, workspaceId)).toEqual({
        runningJobs: 2,
        uploadsPerMinute: 9,
        storedBytes: 5e12,
        backlog: null,
        usedBytes: 0,
        usedBacklog: 0,
      });
    });
  });
});
