import { randomUUID } from 'node:crypto';
import { documentRoutines } from '@mailroom/documents';
import { beginEffect, cancelJob, retryJob } from '@mailroom/job-truth';
import { WORD_COUNT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';

eachDialect((install) => {
  async function installed() {
    const { system, tables, calls } = await install({ workers: [WORD_COUNT_WORKER] });
    const api = await system.as('api');
    const upload = await system.upload();
    const ask = (routine, values) =>
      api.callOne(routine, { correlationId: randomUUID(), keyHash: null, ...values });
    const counting = async () => {
      await calls.scan(upload.jobId);
      return calls.lease((await tables.row('job', { kind: 'word-count' })).id, 'word-count');
    };
    return { system, tables, calls, upload, ask, counting };
  }

  describe('cancelling', () => {
    test('a running scan voids its token, and fails its version closed with no alert', async () => {
      const { tables, calls, upload, ask } = await installed();
      const lease = await calls.lease(upload.jobId);

      expect(await ask(cancelJob, upload)).toEqual({ outcome: 'cancelled' });

      expect(await calls.fail(lease)).toBe('lease_lost');
      expect(await tables.row('document_version', {})).toMatchObject({
        security_status: 'failed',
        reason: 'cancelled',
      });
      expect(await tables.rows('outbox')).toEqual([]);
      expect(await ask(cancelJob, upload)).toEqual({ outcome: 'already_ended' });
    });

    test('a job that needs attention dismisses its alert, and keeps its status', async () => {
      const { tables, calls, upload, ask } = await installed();
      await calls.fail(await calls.lease(upload.jobId), { retryInMs: null });

      expect(await ask(cancelJob, upload)).toEqual({ outcome: 'dismissed' });

      expect(await tables.row('job', {})).toMatchObject({
        status: 'needs_attention',
        resolved_at: expect.any(Date),
      });
    });

    test('a job that began its effect leaves it unknown, and it is never retried', async () => {
      const { system, tables, ask, counting } = await installed();
      const lease = await counting();
      await (await system.as('word-count-worker')).call(beginEffect, lease);

      await ask(cancelJob, lease);

      expect((await tables.row('job', { id: lease.jobId })).last_error_category).toBe(
        'outcome_unknown',
      );
      expect(await ask(retryJob, lease)).toEqual({ outcome: 'outcome_unknown', jobId: null });
    });
  });

  describe('retrying', () => {
    test('makes one successor, however many ask, and rewrites no history', async () => {
      const { tables, calls, ask, counting } = await installed();
      const lease = await counting();
      expect((await ask(retryJob, lease)).outcome).toBe('not_failed');
      await calls.fail(lease, { retryInMs: null }, 'word-count-worker');
      const before = await tables.row('job', { id: lease.jobId });

      const answers = await Promise.all([1, 2, 3].map(() => ask(retryJob, lease)));

      const next = await tables.row('job', { retry_of: lease.jobId });
      expect(answers.map(({ outcome, jobId }) => `${outcome} ${jobId}`).sort()).toEqual(
        ['already_retried', 'already_retried', 'retried'].map((word) => `${word} ${next.id}`),
      );
      expect(next).toMatchObject({
        attempts: 0,
        kind: 'word-count',
        version_id: before.version_id,
      });
      expect(await tables.row('job', { id: lease.jobId })).toEqual({
        ...before,
        resolved_at: expect.any(Date),
      });
      expect((await calls.claim(next.id, { kind: 'word-count' })).outcome).toBe('claimed');
    });

    test('a scan is a rescan, and the failed version keeps its verdict', async () => {
      const { tables, calls, upload, ask } = await installed();
      await ask(cancelJob, upload);

      const { jobId } = await ask(retryJob, upload);
      await calls.scan(jobId);

      expect((await tables.row('job', { id: jobId })).retry_of).toBe(upload.jobId);
      expect((await tables.row('document_version', { number: 1 })).security_status).toBe('failed');
      expect(await tables.row('document_version', { number: 2 })).toMatchObject({
        origin: 'rescan',
        security_status: 'clean',
      });
    });

    test('a scan is refused once its version is not current, or its bytes are marked', async () => {
      const { calls, upload, ask } = await installed();
      const second = { ...upload, jobId: (await ask(documentRoutines.rescan, upload)).jobId };
      const third = { ...upload, jobId: (await ask(documentRoutines.rescan, upload)).jobId };
      await calls.scan(upload.jobId, 'malicious');
      for (const job of [second, third]) await ask(cancelJob, job);

      expect((await ask(retryJob, second)).outcome).toBe('superseded');
      expect((await ask(retryJob, third)).outcome).toBe('found_malicious');
    });
  });

  test("no workspace can cancel or retry another's job", async () => {
    const { system, upload, ask } = await installed();
    const stranger = { ...upload, workspaceId: await system.createWorkspace() };

    expect((await ask(cancelJob, stranger)).outcome).toBe('not_found');
    await ask(cancelJob, upload);
    expect((await ask(retryJob, stranger)).outcome).toBe('not_found');
  });
});
