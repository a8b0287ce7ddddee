import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { acceptUpload } from '@mailroom/documents';
import { Storage } from '@mailroom/storage';
import { LONG_AGO, WORD_COUNT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';

const LATER = '2999-01-01T00:00:00.000Z';

eachDialect((install) => {
  describe('a direct claim', () => {
    test('gives the oldest due job a lease, and says whether more are due', async () => {
      const { system, tables, calls } = await install();
      const first = await system.upload();
      const second = await system.upload();

      const taken = await calls.take();

      expect(taken).toMatchObject({
        outcome: 'claimed',
        jobId: first.jobId,
        attempt: 1,
        more: true,
      });
      expect(await tables.row('job', { id: first.jobId })).toMatchObject({
        lease_token: taken.leaseToken,
      });
      expect(await calls.take()).toMatchObject({ jobId: second.jobId, more: false });
      expect(await calls.take()).toMatchObject({ outcome: null, jobId: null, more: false });
    });

    test("gives no job of another worker's kind", async () => {
      const { system, calls } = await install({ workers: [WORD_COUNT_WORKER] });
      await system.upload();

      await expect(calls.take({}, 'word-count-worker')).rejects.toThrow(/may not run scan/);
      await expect(calls.take({}, 'api')).rejects.toThrow(/permission/i);
      expect(await calls.take({ kind: 'word-count' })).toMatchObject({ jobId: null, more: false });
    });

    test.each([
      ['not due', 'job', { due_at: LATER }],
      ['paused', 'job_kind', { state: 'paused' }],
      ['disabled', 'job_kind', { state: 'disabled' }],
    ])('gives no job that is %s', async (_, table, change) => {
      const { system, tables, calls } = await install();
      await system.upload();
      await tables.update(table, change);

      expect(await calls.take()).toMatchObject({ jobId: null, more: false });
      expect(await calls.poll()).toBe(false);
    });

    test('of many that race, each gets another job', async () => {
      const { system, calls } = await install();
      const uploads = await Promise.all([1, 2, 3, 4, 5, 6].map(() => system.upload()));

      const taken = await Promise.all(uploads.map(() => calls.take()));

      expect(taken.map(({ jobId }) => jobId).sort()).toEqual(
        uploads.map(({ jobId }) => jobId).sort(),
      );
    });

    test('goes on from the last workspace, round to the first, and passes over those it is told to', async () => {
      const { system, calls } = await install();
      const workspaces = await Promise.all([1, 2, 3].map(() => system.createWorkspace()));
      for (const id of [...workspaces, ...workspaces, ...workspaces])
        await system.upload('bytes', id);

      const served = [(await calls.take()).workspaceId];
      while (served.length < 6)
        served.push((await calls.take({ afterWorkspaceId: served.at(-1) })).workspaceId);

      expect(served.slice(0, 3).sort()).toEqual(workspaces.toSorted());
      expect(served.slice(3)).toEqual(served.slice(0, 3));
      expect(await calls.take({ skipped: workspaces })).toMatchObject({ jobId: null, more: true });
      expect(await calls.take({ skipped: served.slice(0, 2) })).toMatchObject({
        workspaceId: served[2],
      });
    });

    test("finds a dead worker's job, which other replicas then leave to the one that drains", async () => {
      const { system, calls } = await install();
      const { jobId } = await system.upload();
      await calls.crash(jobId);

      expect(await calls.poll()).toBe(true);
      expect(await calls.take()).toMatchObject({ outcome: 'run_alone', jobId, leaseToken: null });
      expect(await calls.take()).toMatchObject({ jobId: null });
      expect(await calls.claim(jobId)).toMatchObject({ outcome: 'claimed', attempt: 2 });
    });

    test('stops at the attempt ceiling', async () => {
      const { system, tables, calls } = await install({ maxAttempts: 1 });
      const { jobId } = await system.upload();
      await calls.crash(jobId);

      expect(await calls.take()).toMatchObject({ outcome: 'given_up', jobId, leaseToken: null });
      expect(await tables.row('document_version', { job_id: jobId })).toMatchObject({
        security_status: 'failed',
      });
    });

    test('leaves bytes that a newer version has replaced until other work is done', async () => {
      const { system, calls } = await install();
      const old = await system.upload();
      const newer = await acceptUpload(
        await system.as('api'),
        new Storage(system.settings('api')),
        {
          workspaceId: old.workspaceId,
          documentId: old.documentId,
          name: 'a.txt',
          correlationId: randomUUID(),
          content: Readable.from([Buffer.from('newer')]),
        },
      );

      expect(await calls.take()).toMatchObject({ jobId: newer.jobId, lowPriority: false });
      expect(await calls.take({ lowPriority: 'never' })).toMatchObject({ jobId: null });
      expect(await calls.take()).toMatchObject({ jobId: old.jobId, lowPriority: true });
    });
  });

  describe('jobs that fall due later', () => {
    // As if they had been put off long ago, until a time that has now passed.
    const fallenDue = (day) => ({ lined_up_at: LONG_AGO, due_at: `2001-01-0${day}T00:00:00.000Z` });

    test('are seen by a poll, and claimed before the newer jobs of their lane', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      await tables.update('job', fallenDue(1));
      expect(await calls.poll()).toBe(true);
      await system.upload();

      expect(await calls.take()).toMatchObject({ outcome: 'claimed', jobId, more: true });
    });

    test("in a crowd, delay another workspace's by one turn, in claims and in dispatch", async () => {
      const { system, tables, calls } = await install();
      // More than one call lines up.
      const crowd = [];
      while (crowd.length < 66) crowd.push(await system.upload());
      const other = await system.upload('bytes', await system.createWorkspace());
      const putOff = async () => {
        await tables.update('job', fallenDue(1));
        await tables.update('job', fallenDue(2), { id: other.jobId });
      };

      await putOff();
      await tables.update('job_kind', { dispatch_window: 2 });
      expect((await calls.dispatch()).map(({ jobId }) => jobId)).toContain(other.jobId);

      await putOff();
      expect(await calls.take({ afterWorkspaceId: crowd[0].workspaceId })).toMatchObject({
        jobId: other.jobId,
      });
    });
  });

  describe('a job is announced', () => {
    test('only once no worker has polled for a while', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      expect(await calls.poll()).toBe(true);
      expect(await calls.dispatch()).toEqual([]);

      await tables.update('dispatch_turn', { awake_until: LONG_AGO });

      expect(await calls.dispatch()).toMatchObject([{ jobId }]);
    });

    test('at once when the last worker says that it is leaving', async () => {
      const { system, calls } = await install();
      const { jobId } = await system.upload();
      await calls.poll();
      await calls.poll(0);

      expect(await calls.dispatch()).toMatchObject([{ jobId }]);
    });

    test('and a direct claim may still take it, which leaves its message nothing to do', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      await calls.dispatch();

      expect(await calls.take()).toMatchObject({ outcome: 'claimed', jobId });
      expect(await calls.claim(jobId)).toMatchObject({ outcome: 'leased_elsewhere' });
      expect(await tables.rows('outbox')).toEqual([]);
    });
  });
});
