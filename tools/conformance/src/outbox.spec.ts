import { randomUUID } from 'node:crypto';
import { renewOutboxClaim } from '@mailroom/outbox';
import { LONG_AGO, WORD_COUNT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';

const jobIds = (rows) => rows.map(({ jobId }) => jobId);

async function uploadMany(system, count, workspaceId?) {
  const uploads = [];
  while (uploads.length < count) uploads.push(await system.upload('bytes', workspaceId));
  return uploads;
}

eachDialect((install) => {
  describe('the dispatch window', () => {
    test('holds a bounded number of wake-ups, and refills as jobs are claimed', async () => {
      const { system, calls } = await install({ dispatchWindow: 3 });
      const uploads = jobIds(await uploadMany(system, 5));

      expect(jobIds(await calls.dispatch()).sort()).toEqual(uploads.slice(0, 3).sort());
      expect(await calls.dispatch()).toEqual([]);

      await calls.lease(uploads[0]);
      expect(jobIds(await calls.dispatch())).toEqual([uploads[3]]);
    });

    test('is filled in turn, also when places come free one at a time', async () => {
      const { system, calls } = await install({ dispatchWindow: 1 });
      const [busy, ...quiet] = await Promise.all([1, 2, 3].map(() => system.createWorkspace()));
      await uploadMany(system, 6, busy);
      for (const workspaceId of quiet) await uploadMany(system, 2, workspaceId);

      const served = [];
      while (served.length < 10) {
        const [row] = await calls.dispatch();
        served.push(row.workspaceId);
        await calls.lease(row.jobId);
      }

      expect(new Set(served.slice(0, 3)).size).toBe(3);
      expect(served.slice(3, 6)).toEqual(served.slice(0, 3));
      expect(served.slice(6)).toEqual(Array(4).fill(busy));
    });

    test('is shared by racing dispatchers, and no row goes to two', async () => {
      const { system, calls } = await install({ dispatchWindow: 6 });
      await uploadMany(system, 12);

      const racing = await Promise.all(
        Array.from({ length: 8 }, () => calls.claimRows(randomUUID(), 2)),
      );
      const claimed = jobIds([...racing.flat(), ...(await calls.claimRows())]);

      expect(claimed).toHaveLength(6);
      expect(new Set(claimed).size).toBe(6);
    });

    test('of one kind does not hold up another', async () => {
      const { system, calls } = await install({ dispatchWindow: 1, workers: [WORD_COUNT_WORKER] });
      await calls.scan((await system.upload()).jobId);
      await uploadMany(system, 3);

      const queues = (await calls.dispatch()).map(({ queue }) => queue);

      expect(queues.sort()).toEqual(['mailroom-scan', 'mailroom-word-count']);
    });
  });

  describe("a dispatcher's claim", () => {
    test('cannot be taken while it lasts, and is void once another has taken over', async () => {
      const { system, tables, calls } = await install();
      await system.upload();
      const stale = randomUUID();
      const fresh = randomUUID();
      const rows = await calls.claimRows(stale);
      const eventIds = rows.map(({ eventId }) => eventId);
      const renew = async (token) =>
        (await system.as('dispatcher')).call(renewOutboxClaim, {
          token,
          eventIds,
          claimSeconds: 60,
        });
      expect(await calls.claimRows(fresh)).toEqual([]);

      await tables.update('outbox', { claim_until: LONG_AGO, due_at: LONG_AGO });
      expect(await calls.claimRows(fresh)).toEqual(rows);

      expect(await renew(stale)).toEqual([]);
      expect(await calls.finalize(stale, rows)).toEqual([]);
      expect(await calls.finalize(stale, rows, 'too late')).toEqual([]);
      expect(await renew(fresh)).toEqual([{ eventId: eventIds[0] }]);
      expect(await calls.finalize(fresh, rows)).toEqual(eventIds);
    });

    test('cannot reopen a wake-up that a quicker worker has used', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      const token = randomUUID();
      const rows = await calls.claimRows(token);
      await calls.lease(jobId);

      expect(await calls.finalize(token, rows)).toEqual([]);
      expect(await tables.rows('outbox')).toEqual([]);
    });
  });

  describe('sending again', () => {
    test('an unclaimed job is sent again under the same id, with a doubling, capped delay', async () => {
      const { system, tables, calls } = await install({ dispatchWindow: 1 });
      const [{ jobId }] = await uploadMany(system, 2);
      const { eventId } = await system.wakeUp(jobId);

      for (const factor of [1, 2, 4, 8, 16, 16]) {
        expect(await calls.dispatch()).toMatchObject([{ jobId, eventId }]);
        expect(await calls.dispatch()).toEqual([]);
        const row = await tables.row('outbox', { id: eventId });
        const delay = (row.due_at - row.dispatched_at) / 600_000;
        expect(delay).toBeGreaterThan(factor * 0.999);
        expect(delay).toBeLessThan(factor * 1.251);
        await tables.update('outbox', { due_at: LONG_AGO }, { id: eventId });
      }
    });

    test('a failed send keeps its error and its place, and is tried again later', async () => {
      const { system, tables, calls } = await install({ dispatchWindow: 1 });
      const [{ jobId }] = await uploadMany(system, 2);
      await calls.claimRows();
      await tables.update('outbox', { failures: 50, due_at: LONG_AGO }, { job_id: jobId });

      await calls.dispatch('the queue is down');

      expect(await tables.row('outbox', { job_id: jobId })).toMatchObject({
        status: 'pending',
        claim_token: null,
        failures: 51,
        last_error: 'the queue is down',
      });
      expect(await calls.dispatch()).toEqual([]);
      await tables.update('outbox', { due_at: LONG_AGO }, { job_id: jobId });
      expect(jobIds(await calls.dispatch())).toEqual([jobId]);
    });

    test('a running job is woken again when its lease has run out', async () => {
      const { system, calls } = await install();
      const { jobId } = await system.upload();
      await calls.lease(jobId);
      expect(await calls.dispatch()).toEqual([]);

      await calls.expire(jobId);
      expect(jobIds(await calls.dispatch())).toEqual([jobId]);
      expect(await calls.dispatch()).toEqual([]);
    });

    test('a failed attempt is announced again under the same id', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      const first = await calls.dispatch();

      await calls.fail(await calls.lease(jobId));

      expect(await calls.dispatch()).toEqual(first);
      expect(await tables.rows('outbox')).toHaveLength(1);
    });

    test('an alert goes out once, past a full window and a pause', async () => {
      const { system, tables, calls } = await install({ dispatchWindow: 1 });
      const [{ jobId }] = await uploadMany(system, 2);
      const lease = await calls.lease(jobId);
      await calls.dispatch();
      await calls.fail(lease, { retryInMs: null });
      await tables.update('job_kind', { state: 'paused' });

      expect(await calls.dispatch()).toMatchObject([{ jobId, purpose: 'needs_attention' }]);

      await tables.update('outbox', { due_at: LONG_AGO });
      expect(await calls.dispatch()).toEqual([]);
    });
  });
});
