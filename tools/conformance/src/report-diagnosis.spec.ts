import { BlobServiceClient } from '@azure/storage-blob';
import { cancelJob, diagnosisRoutines, explain, readKindHealth } from '@mailroom/job-truth';
import { executionRoutines, requestRoutines, reviewRoutines } from '@mailroom/reports';
import { LONG_AGO, REPORT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';
import { POLICY, reconcileAs } from './reconciling';
import { ReportCalls } from './report-calls';

eachDialect((install) => {
  async function requested() {
    const { system, tables, calls } = await install({ workers: [REPORT_WORKER] });
    const reports = new ReportCalls(system);
    const report = await reports.request();
    const { owner } = system;
    const diagnosis = async (id = report.jobId) => {
      const traces = await owner.call(diagnosisRoutines.traceId, { id, limit: 10 });
      return explain(traces, await readKindHealth(owner), 'operator').diagnosis;
    };
    const findings = async (pattern: RegExp) => {
      const policy = { ...POLICY, orphanGraceSeconds: 0 };
      const { findings: all, errors } = await reconcileAs(system, { policy });
      expect(errors).toEqual([]);
      return all.filter((finding) => pattern.test(JSON.stringify([finding.code, finding.samples])));
    };
    return { system, owner, tables, calls, reports, report, diagnosis, findings };
  }

  test('a report in doubt is explained at each step, and is a finding when it needs an operator', async () => {
    const { owner, tables, calls, reports, report, diagnosis, findings } = await requested();
    const ofReports = () => findings(/grant_stuck|report_needs_review/);
    await reports.begin(report);
    await tables.update('capability_grant', { updated_at: LONG_AGO });
    expect(await ofReports()).toEqual([]);

    await calls.expire(report.jobId);
    await calls.claim(report.jobId, { kind: 'report' });
    await tables.update('capability_grant', { updated_at: LONG_AGO });
    const { id: checkId } = await tables.row('job', { kind: 'report-check' });
    expect(await diagnosis()).toMatchObject({
      code: 'report_reconciling',
      nextStep: expect.stringContaining(checkId),
    });
    expect(await ofReports()).toEqual([]);

    await tables.update('job', { status: 'cancelled' }, { id: checkId });
    expect(await ofReports()).toMatchObject([
      { code: 'grant_stuck', samples: [{ id: report.jobId }] },
    ]);

    await tables.update('job', { status: 'queued' }, { id: checkId });
    const { leaseToken: token } = await calls.claim(
      checkId,
      { kind: 'report-check' },
      'report-worker',
    );
    const found = { found: 'different', etag: null };
    await reports.worker(executionRoutines.reconcile, {
      ...report,
      jobId: checkId,
      token,
      ...found,
    });
    // Dismissing the job's alert settles nothing.
    await owner.call(cancelJob, report);
    expect(await diagnosis()).toMatchObject({ code: 'report_needs_review', actions: [] });
    expect(await ofReports()).toMatchObject([{ code: 'report_needs_review', count: 1 }]);

    await owner.call(reviewRoutines.settle, { ...report, stagingEtag: '"1"' });
    expect(await diagnosis()).toMatchObject({ code: 'done' });
    expect(await ofReports()).toEqual([]);
  });

  test('a report whose grant has lapsed must be asked for again, and is offered no retry', async () => {
    const { system, tables, reports, report, diagnosis } = await requested();
    await (await system.as('api')).call(requestRoutines.revoke, { ...report, actor: 'key:test' });
    expect(await diagnosis()).toMatchObject({ code: 'report_not_made', actions: [] });

    const { jobId } = await reports.request(report);
    await tables.update('capability_grant', { expires_at: LONG_AGO }, { job_id: jobId });
    expect(await diagnosis(jobId)).toMatchObject({ code: 'report_not_made', actions: ['cancel'] });
  });

  test("a report's blobs in flight are neither missing nor orphans, but a completed one can be missing", async () => {
    const { system, tables, reports, report, findings } = await requested();
    const ofBlobs = () => findings(/mailroom-reports/);
    const lease = await reports.begin(report);
    expect(await ofBlobs()).toEqual([]);

    const execution = await tables.row('report_execution', {});
    const container = BlobServiceClient.fromConnectionString(
      system.azurite.connectionString,
    ).getContainerClient('mailroom-reports');
    const blobs = [execution.staging_id, execution.artifact_id, report.jobId].map((id) =>
      container.getBlockBlobClient(`${report.workspaceId}/${id}`),
    );
    for (const blob of blobs) await blob.upload('x', 1);
    expect(await ofBlobs()).toMatchObject([
      {
        code: 'orphan_blobs',
        samples: expect.arrayContaining([expect.objectContaining({ name: blobs[2].name })]),
      },
    ]);
    await blobs[2].delete();
    expect(await ofBlobs()).toEqual([]);

    await reports.worker(executionRoutines.complete, { ...lease, etag: '"1"' });
    for (const blob of blobs.slice(0, 2)) await blob.delete();
    expect(await ofBlobs()).toMatchObject([{ code: 'blob_missing' }]);
  });
});
