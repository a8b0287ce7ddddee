import { randomUUID } from 'node:crypto';
import { beginEffect } from '@mailroom/job-truth';
import { renewLease } from '@mailroom/lease';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { WORD_COUNT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';
import { VERDICT } from './routine-calls';

eachDialect((install) => {
  describe('the claim order', () => {
    test('identifiers that contradict the job are poison, and change nothing', async () => {
      const { system, tables, calls } = await install({ workers: [WORD_COUNT_WORKER] });
      const { jobId } = await system.upload();
      const before = await tables.row('job', { id: jobId });

      for (const forged of [
        { jobId: randomUUID() },
        { workspaceId: await system.createWorkspace() },
        { eventId: randomUUID() },
        { eventType: 'document_version.clean' },
        { eventType: 'DOCUMENT_VERSION.SCAN_REQUESTED' },
        { kind: 'word-count' },
      ]) {
        expect(await calls.claim(jobId, forged)).toMatchObject({
          outcome: 'poison',
          leaseToken: null,
          correlationId: null,
        });
      }
      expect(await tables.row('job', { id: jobId })).toEqual(before);
    });

    test('a claim counts one attempt and gives a fresh token', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();

      const first = await calls.crash(jobId);
      const second = await calls.claim(jobId);

      expect(second).toMatchObject({ outcome: 'claimed', attempt: 2 });
      expect(second.leaseToken).not.toBe(first.token);
      expect(await tables.row('job', { id: jobId })).toMatchObject({
        status: 'running',
        attempts: 2,
        lease_token: second.leaseToken,
        last_error_category: 'lease_expired',
      });
    });

    test('of twenty claims at once, one wins', async () => {
      const { system, calls } = await install();
      const { jobId } = await system.upload();

      const claims = await Promise.all(Array.from({ length: 20 }, () => calls.claim(jobId)));

      expect(claims.map(({ outcome }) => outcome).sort()).toEqual([
        'claimed',
        ...Array(19).fill('leased_elsewhere'),
      ]);
    });

    test('a finished job is not run again', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      await calls.scan(jobId);

      expect((await calls.claim(jobId)).outcome).toBe('finished');
      expect(await tables.row('job', { id: jobId })).toMatchObject({
        status: 'succeeded',
        attempts: 1,
      });
    });

    test('a duplicate backs off while the final attempt holds its lease', async () => {
      const { system, calls } = await install({ maxAttempts: 1 });
      const { jobId } = await system.upload();
      const lease = await calls.lease(jobId);

      const duplicate = await calls.claim(jobId);

      expect(duplicate.outcome).toBe('leased_elsewhere');
      expect(duplicate.waitSeconds).toBeGreaterThan(500);
      const worker = await system.as('scan-worker');
      await worker.call(beginScan, lease);
      expect(await worker.callOne(recordVerdict, { ...lease, ...VERDICT })).toMatchObject({
        held: true,
      });
    });

    test('an early wake-up spends nothing, and leaves the job to its backoff', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      await calls.fail(await calls.lease(jobId), { retryInMs: 600_000 });

      expect((await calls.claim(jobId)).outcome).toBe('not_now');

      const job = await tables.row('job', { id: jobId });
      expect(job).toMatchObject({
        status: 'queued',
        attempts: 1,
        last_error_category: 'test_error',
      });
      expect(await calls.dispatch()).toEqual([]);
    });

    test.each(['paused', 'disabled'])(
      'a %s kind is not claimed, and loses no work',
      async (state) => {
        const { system, tables, calls } = await install();
        const { jobId } = await system.upload();
        const token = randomUUID();
        const rows = await calls.claimRows(token);
        await tables.update('job_kind', { state });

        expect((await calls.claim(jobId)).outcome).toBe('not_now');
        expect(await calls.finalize(token, rows)).toEqual([]);
        expect(await calls.dispatch()).toEqual([]);

        await tables.update('job_kind', { state: 'enabled' });
        expect(await calls.dispatch()).toMatchObject([{ jobId }]);
        expect(await calls.claim(jobId)).toMatchObject({ outcome: 'claimed', attempt: 1 });
      },
    );

    test('a job whose last attempt got no answer runs only alone', async () => {
      const { system, tables, calls } = await install();
      const crashed = await system.upload();
      const unanswered = await system.upload();
      const answered = await system.upload();
      await calls.crash(crashed.jobId);
      await calls.fail(await calls.lease(unanswered.jobId), { unanswered: true });
      await calls.fail(await calls.lease(answered.jobId));

      for (const { jobId } of [crashed, unanswered]) {
        expect((await calls.claim(jobId, { alone: false })).outcome).toBe('run_alone');
        expect((await tables.row('job', { id: jobId })).attempts).toBe(1);
        expect(await calls.claim(jobId, { alone: true })).toMatchObject({
          outcome: 'claimed',
          attempt: 2,
        });
      }
      expect((await calls.claim(answered.jobId, { alone: false })).outcome).toBe('claimed');
    });

    test('a pause does not make a crashed job forget to run alone', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      await calls.crash(jobId);
      await tables.update('job_kind', { state: 'paused' });
      await calls.claim(jobId);
      await tables.update('job_kind', { state: 'enabled' });

      expect((await calls.claim(jobId, { alone: false })).outcome).toBe('run_alone');
    });
  });

  describe('the attempt ceiling', () => {
    async function expectGivenUp(tables, jobId, category, version) {
      expect(await tables.row('job', { id: jobId })).toMatchObject({
        status: 'needs_attention',
        lease_token: null,
        lease_until: null,
        last_error_category: category,
      });
      expect(await tables.row('document_version', { job_id: jobId })).toMatchObject(version);
      expect(
        await tables.rows('outbox', { job_id: jobId, purpose: 'needs_attention' }),
      ).toMatchObject([{ event_type: 'background_job.needs_attention', status: 'pending' }]);
    }
    const EXHAUSTED = { security_status: 'failed', reason: 'attempts_exhausted' };

    test('crashes stop at the ceiling, with one alert however many claims race', async () => {
      const { system, tables, calls } = await install({ maxAttempts: 3 });
      const { jobId } = await system.upload();
      for (let attempt = 1; attempt <= 3; attempt += 1) await calls.crash(jobId);

      const claims = await Promise.all(
        Array.from({ length: 5 }, () => calls.claim(jobId, { alone: false })),
      );

      expect(claims.map(({ outcome }) => outcome).sort()).toEqual([
        ...Array(4).fill('finished'),
        'given_up',
      ]);
      expect((await tables.row('job', { id: jobId })).attempts).toBe(3);
      await expectGivenUp(tables, jobId, 'lease_expired', EXHAUSTED);
    });

    test('reported failures stop at the same ceiling', async () => {
      const { system, tables, calls } = await install({ maxAttempts: 2 });
      const { jobId } = await system.upload();

      expect(await calls.fail(await calls.lease(jobId))).toBe('retry_scheduled');
      expect(await calls.fail(await calls.lease(jobId))).toBe('given_up');

      await expectGivenUp(tables, jobId, 'test_error', EXHAUSTED);
    });

    test('a queued job that is already at its ceiling fails closed from pending', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      await tables.update('job', { attempts: 5 }, { id: jobId });

      expect((await calls.claim(jobId)).outcome).toBe('given_up');

      await expectGivenUp(tables, jobId, 'attempts_exhausted', EXHAUSTED);
    });

    test.each([
      ['timeout', 'timed_out', 'scan_timeout'],
      ['integrity_mismatch', 'failed', 'integrity_mismatch'],
      ['blob_missing', 'failed', 'blob_missing'],
    ])('a permanent %s ends the version %s at once', async (category, status, reason) => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();

      expect(await calls.fail(await calls.lease(jobId), { category, retryInMs: null })).toBe(
        'given_up',
      );

      await expectGivenUp(tables, jobId, category, { security_status: status, reason });
    });

    test.each(['crash', 'failure'])(
      'an effect followed by a %s is never started again',
      async (ending) => {
        const { system, tables, calls } = await install();
        const { jobId } = await system.upload();
        const lease = await calls.lease(jobId);
        await (await system.as('scan-worker')).call(beginEffect, lease);

        if (ending === 'crash') await calls.expire(jobId);
        else await calls.fail(lease);

        expect((await calls.claim(jobId)).leaseToken).toBeNull();
        await expectGivenUp(tables, jobId, 'outcome_unknown', EXHAUSTED);
      },
    );
  });

  describe('leases', () => {
    test.each(['expired', 'replaced', 'forged'])(
      'a token that is %s can do nothing',
      async (flaw) => {
        const { system, tables, calls } = await install();
        const { jobId } = await system.upload();
        const worker = await system.as('scan-worker');
        const lease = await calls.lease(jobId);
        await worker.call(beginScan, lease);
        if (flaw === 'forged') lease.token = randomUUID();
        else await calls.expire(jobId);
        if (flaw === 'replaced') await calls.lease(jobId);
        const before = await tables.row('job', { id: jobId });

        expect(await worker.call(beginScan, lease)).toEqual([]);
        expect(await worker.callOne(renewLease, { ...lease, leaseSeconds: 60 })).toEqual({
          held: false,
        });
        expect(await worker.callOne(beginEffect, lease)).toEqual({ held: false });
        expect(await worker.callOne(recordVerdict, { ...lease, ...VERDICT })).toMatchObject({
          held: false,
        });
        expect(await calls.fail(lease)).toBe('lease_lost');

        expect(await tables.row('job', { id: jobId })).toEqual(before);
        expect((await tables.row('document_version', { job_id: jobId })).security_status).toBe(
          'scanning',
        );
      },
    );

    test('a renewal moves the end of the lease', async () => {
      const { system, calls } = await install();
      const { jobId } = await system.upload();
      const lease = await calls.lease(jobId);

      const worker = await system.as('scan-worker');
      expect(await worker.callOne(renewLease, { ...lease, leaseSeconds: 3000 })).toEqual({
        held: true,
      });

      expect((await calls.claim(jobId)).waitSeconds).toBeGreaterThan(2900);
    });
  });
});
