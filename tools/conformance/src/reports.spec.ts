import { randomUUID } from 'node:crypto';
import { deletionRoutines } from '@mailroom/documents';
import { GRANT_STATUSES } from '@mailroom/grants';
import { cancelJob, retryJob } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import {
  changePolicy,
  executionRoutines,
  requestRoutines,
  reviewRoutines,
} from '@mailroom/reports';
import { restoreRoutines } from '@mailroom/restore';
import { LONG_AGO, REPORT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';
import { OUTPUT_WORKERS, OutputCalls } from './output-calls';
import { ReportCalls, STAGED } from './report-calls';

eachDialect((install) => {
  async function installed(options = {}) {
    const { system, tables, calls } = await install({ workers: [REPORT_WORKER], ...options });
    const api = await system.as('api');
    const reports = new ReportCalls(system);
    const ask = (routine, values) =>
      api.callOne(routine, { correlationId: randomUUID(), actor: 'key:test', ...values });
    const statusOf = async (report) => (await reports.read(report)).grantStatus;
    const check = async (report, found) => {
      const { checkJobId } = await reports.read(report);
      const { leaseToken: token } = await calls.claim(
        checkJobId,
        { kind: 'report-check' },
        'report-worker',
      );
      const lease = { ...report, jobId: checkJobId, token };
      return reports.worker(executionRoutines.reconcile, { ...lease, found, etag: '"1"' });
    };
    return { system, tables, calls, api, reports, ask, statusOf, check };
  }

  describe('a grant', () => {
    test('gives fifty concurrent claims one execution, and no data before it', async () => {
      const { tables, calls, reports } = await installed();
      const report = await reports.request();
      const lease = await calls.lease(report.jobId, 'report');
      expect(await reports.worker(executionRoutines.readData, lease)).toBeUndefined();
      expect(await reports.claim(report, { ...lease, token: randomUUID() })).toBeUndefined();

      const claims = await Promise.all(
        Array.from({ length: 50 }, () => reports.claim(report, lease)),
      );

      expect(claims.map(({ outcome }) => outcome).sort()).toEqual([
        'claimed',
        ...Array(49).fill('replayed'),
      ]);
      expect(await tables.rows('report_execution')).toHaveLength(1);
    });

    test('has one winner when a revocation races its claim', async () => {
      const { system, calls, reports, ask, statusOf } = await installed();
      const upload = await system.upload();

      for (let round = 0; round < 10; round += 1) {
        const report = await reports.request(upload);
        const lease = await calls.lease(report.jobId, 'report');
        const decisionId = randomUUID();
        const decision = [{ ...report.decision, id: decisionId }];
        await reports.worker(executionRoutines.recordReevaluation, { ...lease, decision });
        const racers = [
          async () =>
            (await reports.worker(executionRoutines.claim, { ...lease, decisionId }))?.outcome ===
              'claimed' && 'Claimed',
          async () => (await ask(requestRoutines.revoke, report)).revoked && 'Revoked',
        ];

        const winners = await Promise.all(
          (round % 2 ? racers : racers.reverse()).map((race) => race()),
        );

        expect(winners.filter(Boolean)).toEqual([await statusOf(report)]);
      }
    });

    test('is not claimed on a re-evaluation that the policy has overtaken', async () => {
      const { api, calls, reports, statusOf } = await installed();
      const report = await reports.request();
      await changePolicy(api, report.workspaceId, { hold: true }, 'key:test');

      const claim = await reports.claim(report, await calls.lease(report.jobId, 'report'));

      expect([claim.outcome, await statusOf(report)]).toEqual(['policy_stale', 'Issued']);
    });

    test('makes only its legal transitions, and is never extended, even by the owner', async () => {
      const { system, tables, reports } = await installed();
      const upload = await system.upload();
      const execution = randomUUID();
      const NEXT = {
        Issued: ['Revoked', 'Expired', 'Superseded', 'Claimed'],
        Claimed: ['Completed', 'FailedNoChange', 'Reconciling'],
        Reconciling: ['Completed', 'FailedNoChange', 'PartialCompleted'],
      };
      const paths = [['Issued']];
      for (const path of paths)
        paths.push(...(NEXT[path.at(-1)] ?? []).map((next) => [...path, next]));

      for (const path of paths) {
        const where = { job_id: (await reports.request(upload)).jobId };
        const move = (status) => {
          const used = GRANT_STATUSES.indexOf(status) >= GRANT_STATUSES.indexOf('Claimed');
          return tables.update(
            'capability_grant',
            { status, execution_id: used ? execution : null },
            where,
          );
        };
        for (const status of path) await move(status);
        const allowed = [path.at(-1), ...(NEXT[path.at(-1)] ?? [])];
        for (const status of GRANT_STATUSES.filter((other) => !allowed.includes(other))) {
          await expect(move(status)).rejects.toThrow('cannot make that transition');
        }
      }
      const later = { expires_at: '2999-01-01T00:00:00.000Z' };
      await expect(tables.update('capability_grant', later)).rejects.toThrow('never extended');
    });
  });

  describe("a report's job", () => {
    test('takes its grant along when it is cancelled, and is never retried', async () => {
      const { calls, reports, ask, statusOf } = await installed();
      const all = [await reports.request(), await reports.request(), await reports.request()];
      await reports.claim(all[1], await calls.lease(all[1].jobId, 'report'));
      await reports.begin(all[2]);

      for (const report of all) await ask(cancelJob, report);

      expect(await Promise.all(all.map(statusOf))).toEqual([
        'Revoked',
        'FailedNoChange',
        'Reconciling',
      ]);
      const retries = await Promise.all(all.map((report) => ask(retryJob, report)));
      expect(retries.map(({ outcome }) => outcome)).toEqual([
        'needs_new_request',
        'needs_new_request',
        'outcome_unknown',
      ]);
    });

    test('ages out before its evidence, but a check that is still owed stays to be retried', async () => {
      const { system, tables, calls, reports, ask, check } = await installed({
        grant: ['retention'],
      });
      const done = await reports.request();
      const doubtful = await reports.request();
      await reports.complete(done);
      await reports.begin(doubtful);
      await calls.expire(doubtful.jobId);
      await ask(cancelJob, doubtful);
      const owed = { ...doubtful, jobId: (await reports.read(doubtful)).checkJobId };
      await ask(cancelJob, owed);
      for (const { jobId } of [done, owed])
        await tables.update('job', { finished_at: LONG_AGO }, { id: jobId });
      const before = await reports.read(done);

      const reconciler = await system.as('reconciler');
      expect(
        await reconciler.call(reconciliationRoutines.pruneJobs, { days: 1, limit: 10 }),
      ).toEqual([{ pruned: 1 }]);

      expect(await reports.read(done)).toEqual(before);
      await ask(retryJob, owed);
      await check(doubtful, 'different');
      expect(
        await system.owner.call(reviewRoutines.findQuarantined, { jobId: null }),
      ).toMatchObject([{ jobId: doubtful.jobId }]);
      const settle = () =>
        system.owner.call(reviewRoutines.settle, { ...doubtful, stagingEtag: '"2"' });
      expect([await settle(), await settle()]).toEqual([[{ settled: true }], [{ settled: false }]]);
      expect(await reports.read(doubtful)).toMatchObject({ status: 'Completed', etag: '"2"' });
    });
  });

  test('a restore expires open grants, doubts claimed ones, and renews the ETags of artifacts', async () => {
    const { system, calls, reports, statusOf } = await installed();
    const all = [await reports.request(), await reports.request(), await reports.request()];
    await reports.claim(all[1], await calls.lease(all[1].jobId, 'report'));
    await reports.complete(all[2]);

    expect(await system.owner.call(restoreRoutines.settle, {})).toContainEqual({
      change: 'grants_ended',
      total: 2,
    });

    expect(await Promise.all(all.map(statusOf))).toEqual(['Expired', 'Reconciling', 'Completed']);
    const first = { after: '00000000-0000-0000-0000-000000000000', limit: 10 };
    const needed = await system.owner.call(restoreRoutines.listNeeded, first);
    const artifacts = needed.filter(({ container }) => container === 'mailroom-reports');
    expect(artifacts).toMatchObject([{ blobId: (await reports.read(all[2])).artifactId }]);
    await system.owner.call(restoreRoutines.renewEtag, { ...artifacts[0], ...STAGED, etag: '"2"' });
    expect((await reports.read(all[2])).etag).toBe('"2"');
  });

  test('a report that quotes text closes with its gate, and one that quotes none does not', async () => {
    const { system, tables, calls, reports } = await installed({
      workers: [REPORT_WORKER, ...OUTPUT_WORKERS],
    });
    const upload = await system.upload();
    const plain = await reports.request(upload);
    const quoting = await reports.request(upload);
    await reports.complete(plain);
    await calls.scan(upload.jobId);
    await new OutputCalls(system).extract('words');
    await reports.complete(quoting);
    expect((await reports.read(quoting)).etag).toBe('"1"');

    await tables.update('blob', { found_malicious_at: LONG_AGO });

    expect(await reports.read(quoting)).toMatchObject({ etag: null, gateReason: 'malware_found' });
    expect((await reports.read(plain)).etag).toBe('"1"');
  });

  test('neither a check nor a purge comes before a worker that may be writing has had to stop', async () => {
    const { system, tables, reports, ask } = await installed();
    const writing = async () => {
      const upload = await system.upload();
      const report = await reports.request(upload);
      await reports.begin(report);
      const { lease_until: leaseEnd } = await tables.row('job', { id: report.jobId });
      return { upload, report, leaseEnd };
    };
    const dueAt = async (jobId) => (await tables.row('job', { id: jobId })).due_at;
    const purgeDueAt = async ({ upload }) =>
      dueAt((await ask(deletionRoutines.deleteDocument, upload)).jobId);
    const running = await writing();
    const cancelled = await writing();

    await ask(cancelJob, cancelled.report);

    const { checkJobId } = await reports.read(cancelled.report);
    expect([
      await dueAt(checkJobId),
      await purgeDueAt(cancelled),
      await purgeDueAt(running),
    ]).toEqual([cancelled.leaseEnd, cancelled.leaseEnd, running.leaseEnd]);
  });

  test('a purge names every blob that a report may have, and leaves its evidence ids and digests', async () => {
    const { system, tables, calls, reports, ask, statusOf } = await installed();
    const upload = await system.upload();
    const all = [
      await reports.request(upload),
      await reports.request(upload),
      await reports.request(upload),
    ];
    await reports.begin(all[1]);
    await calls.expire(all[1].jobId);
    await reports.complete(all[2]);
    const ids = (await tables.rows('report_execution')).flatMap((row) => [
      row.staging_id,
      row.artifact_id,
    ]);

    const lease = await calls.lease(
      (await ask(deletionRoutines.deleteDocument, upload)).jobId,
      'purge',
    );
    const purger = await system.as('purge-worker');
    const named = await purger.call(deletionRoutines.beginPurge, lease);
    await purger.call(deletionRoutines.finishPurge, lease);

    expect(named.map(({ blobId }) => blobId)).toEqual(expect.arrayContaining(ids));
    expect(await Promise.all(all.map(statusOf))).toEqual([
      'Revoked',
      'FailedNoChange',
      'Completed',
    ]);
    expect(await reports.read(all[2])).toMatchObject({ etag: null, sha256: STAGED.sha256 });
    expect(await tables.mentioning('case-review')).toEqual({});
    expect(await tables.rows('capability_grant')).toMatchObject(Array(3).fill({ signed: null }));
    expect(await tables.rows('stored_blob')).toEqual([]);
  });
});
