import { createHash, randomUUID } from 'node:crypto';
import { GrantSigner } from '@mailroom/capability';
import {
  changePolicy,
  listDecisionsOf,
  listGrantEvents,
  reasonCodeOf,
  requestRoutines,
} from '@mailroom/reports';
import { LONG_AGO, requestReport, until } from '@mailroom/testing';
import { useReportRig } from './fixtures/report-rig';
import { ReportExecutor } from './report-executor';

const rig = useReportRig();
let execute;
beforeEach(() => void (execute = jest.spyOn(ReportExecutor.prototype, 'execute')));
afterEach(() => execute.mockRestore());

const api = () => rig.system.as('api');
const update = (...values) => rig.system.tables.update(...values);
const jobOf = ({ jobId }) => rig.system.tables.row('job', { id: jobId });
const signedOf = async ({ jobId }) =>
  (await rig.system.tables.row('capability_grant', { job_id: jobId })).signed;
const store = ({ jobId }, signed) => update('capability_grant', { signed }, { job_id: jobId });
const claimsOf = (signed) => JSON.parse(Buffer.from(signed.split('.')[1], 'base64url').toString());
const setPolicy = async ({ workspaceId }, change) =>
  changePolicy(await api(), workspaceId, change, 'key:test');

async function signAgain(report, changes, settings = {}) {
  const signer = new GrantSigner(rig.system.settings('api', settings));
  await store(report, await signer.sign({ ...claimsOf(await signedOf(report)), ...changes }));
}

async function expectRejected(report, category) {
  expect(await rig.run(report)).toMatchObject({ status: 'NotCompleted', grantStatus: 'Issued' });
  expect(await jobOf(report)).toMatchObject({
    status: 'needs_attention',
    last_error_category: category,
  });
  expect(execute).not.toHaveBeenCalled();
}

async function expectLapsed(report, grantStatus, grantReason) {
  const ended = await rig.run(report);
  expect(ended).toMatchObject({ status: 'NotCompleted', grantStatus, grantReason });
  expect(reasonCodeOf(ended)).toBe('report.authorization-expired-or-stale');
  expect(execute).not.toHaveBeenCalled();
  return ended;
}

describe('a valid grant', () => {
  test('a delayed report is claimed once, and leaves one artifact with the digest in the ledger', async () => {
    const report = await rig.request({ format: 'pdf' });

    const { status, grantStatus, artifactId, sha256 } = await rig.run(report);

    expect([status, grantStatus]).toEqual(['Completed', 'Completed']);
    expect(execute).toHaveBeenCalledTimes(1);
    expect(await rig.blobs(report)).toEqual([artifactId]);
    const blob = rig.container.getBlobClient(`${report.workspaceId}/${artifactId}`);
    const bytes = await blob.downloadToBuffer();
    expect(bytes.subarray(0, 5).toString()).toBe('%PDF-');
    expect(createHash('sha256').update(bytes).digest('hex')).toBe(sha256);
  });

  test('decision to capability: it binds the exact intent, snapshot and policy', async () => {
    const report = await rig.request();
    const { decision, workspaceId, jobId, documentId, destinationId } = report;

    expect(claimsOf(await signedOf(report))).toMatchObject({
      ...{ operation: 'report.generate', workspaceId, jobId, decisionId: decision.id },
      scope: {
        ...{ resourceId: documentId, resourceRevision: 1, destinationId, destinationRevision: 1 },
        policy: { id: 'report-generation', version: 1, fingerprint: decision.policyFingerprint },
      },
    });
    const { expiresAt, createdAt } = await rig.run(report);
    expect(600_000 - (expiresAt - createdAt)).toBeLessThan(60_000);
    expect(expiresAt - createdAt).toBeLessThanOrEqual(600_001);
  });

  test('canonical intent: the digest of its NFC form reaches the worker unchanged', async () => {
    const report = await rig.request({ purposeCode: 're\u0301vision' });
    const canonical =
      `report-generate-v1\nresource=36:${report.documentId}\nreportType=12:case-summary\n` +
      `format=3:csv\ndestination=36:${report.destinationId}\npurpose=9:r\u00e9vision\n`;
    const intentDigest = `sha256:${createHash('sha256').update(canonical).digest('hex')}`;

    const decisions = await listDecisionsOf(await api(), await rig.run(report));

    expect(decisions).toMatchObject(
      ['request', 'worker'].map((stage) => ({
        stage,
        intentDigest,
        intentVersion: 'report-generate-v1',
      })),
    );
  });

  test('credential custody: no secret is in a grant or message, and no private key in a worker', async () => {
    const report = await rig.request();
    const { api: ours, 'report-worker': theirs } = rig.system.credentials;
    const carried = JSON.stringify([
      claimsOf(await signedOf(report)),
      await rig.system.wakeUp(report.jobId),
    ]);

    for (const secret of [ours.GRANT_SIGNING_KEYS, 'sig=', '://'])
      expect(carried).not.toContain(secret);
    expect(JSON.stringify(theirs)).not.toContain(ours.GRANT_SIGNING_KEYS);
    await rig.run(report);
  });

  test('replay: a duplicate delivery after the claim executes nothing more', async () => {
    const report = await rig.request();
    const first = await rig.run(report);

    await rig.sendWakeUp(report);
    await until(async () => (await rig.system.depth('mailroom-report')) === 0);

    expect(await rig.read(report)).toEqual(first);
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test('it outlasts a rotation, and one under a key that is new to the worker waits for it', async () => {
    const old = await rig.request();
    await rig.system.provision({ rotateKeys: true });
    const [newest, previous] = rig.workerSettings.GRANT_VERIFYING_KEYS.split(',');
    const early = await rig.request();

    await rig.startWorker({ GRANT_VERIFYING_KEYS: previous });
    await until(async () => (await jobOf(early)).last_error_category === 'key_unknown');
    await rig.afterTest.pop()();
    await rig.startWorker({ GRANT_VERIFYING_KEYS: `${newest},${previous}` });

    for (const report of [old, early]) expect((await rig.ended(report)).status).toBe('Completed');
    expect(execute).toHaveBeenCalledTimes(2);
  });
});

describe('integrity and binding: nothing executes, and no grant is used up', () => {
  test('worker identity: an authenticated worker with no grant is rejected', async () => {
    const report = await rig.request();
    await store(report, null);
    await expectRejected(report, 'grant_missing');
  });

  test('proof: a grant whose claims were changed is invalid', async () => {
    const report = await rig.request();
    const [header, , signature] = (await signedOf(report)).split('.');
    const longer = { ...claimsOf(await signedOf(report)), expiresAt: '2999-01-01T00:00:00.000Z' };
    const payload = Buffer.from(JSON.stringify(longer)).toString('base64url');
    await store(report, [header, payload, signature].join('.'));
    await expectRejected(report, 'proof_invalid');
  });

  test.each([
    ['proof: an untrusted issuer', { issuer: 'another' }, 'issuer_not_trusted'],
    ['audience: another executor', { audience: 'another' }, 'audience_mismatch'],
    ['binding: another tenant', { workspaceId: randomUUID() }, 'tenant_mismatch'],
  ])('%s is rejected', async (_, changes, category) => {
    const report = await rig.request();
    await signAgain(report, changes);
    await expectRejected(report, category);
  });

  test('queue binding: a job that is pointed at another resource is rejected', async () => {
    const report = await rig.request();
    const { documentId } = await rig.system.upload('other', report.workspaceId);
    for (const table of ['job', 'report']) {
      await update(table, { document_id: documentId }, { id: report.jobId });
    }
    await expectRejected(report, 'resource_mismatch');
  });

  test.each([
    ['intent_digest', 'sha256:other'],
    ['format', 'pdf'],
  ])('queue binding: a job with another %s is rejected', async (column, value) => {
    const report = await rig.request();
    await update('report', { [column]: value }, { id: report.jobId });
    await expectRejected(report, 'intent_mismatch');
  });

  test('queue binding: a grant for another operation is rejected', async () => {
    const report = await rig.request();
    await signAgain(report, { operation: 'report.delete' });
    await expectRejected(report, 'operation_mismatch');
  });

  test("queue binding: another job's grant is rejected, and still serves its own job", async () => {
    const real = await rig.request();
    const swapped = await requestReport(rig.system, real, { destinationId: real.destinationId });
    await store(swapped, await signedOf(real));

    expect(await rig.run(swapped)).toMatchObject({ grantStatus: 'Issued' });
    expect((await jobOf(swapped)).last_error_category).toBe('job_binding_mismatch');
    expect((await rig.ended(real)).status).toBe('Completed');
    expect(execute.mock.calls.map(([{ jobId }]) => jobId)).toEqual([real.jobId]);
  });

  test('queue binding: a message that contradicts its job is poison, and the job runs once', async () => {
    const report = await rig.request();
    await rig.system.queue('mailroom-report-poison').clearMessages();
    await rig.sendWakeUp(report, { eventType: 'report.delete' });

    expect((await rig.run(report)).status).toBe('Completed');
    await until(async () =>
      (await rig.system.peek('mailroom-report-poison')).join().includes('report.delete'),
    );
    expect(execute).toHaveBeenCalledTimes(1);
  });
});

describe('expiry, revocation and drift: nothing executes, and the requester sees it', () => {
  test('expiry: a grant that expires in the queue is Expired', async () => {
    const report = await rig.request();
    await signAgain(report, { expiresAt: LONG_AGO });
    await expectLapsed(report, 'Expired', 'grant_expired');
  });

  test('expiry: one that expires after the early check loses at the claim', async () => {
    const report = await rig.request();
    await update('capability_grant', { expires_at: LONG_AGO }, { job_id: report.jobId });
    await expectLapsed(report, 'Expired', 'grant_expired');
  });

  test('revocation: a grant that is revoked before its claim is Revoked', async () => {
    const report = await rig.request();
    await rig.sendWakeUp(report);
    await (await api()).call(requestRoutines.revoke, { ...report, actor: 'key:test' });

    await expectLapsed(report, 'Revoked', 'revoked');
    await until(async () => (await rig.system.depth('mailroom-report')) === 0);
    expect(execute).not.toHaveBeenCalled();
  });

  test('resource drift: a new revision supersedes, though a fresh decision allows it', async () => {
    const report = await rig.request();
    await update('document', { revision: 2 }, { id: report.documentId });

    const ended = await expectLapsed(report, 'Superseded', 'resource_stale');

    expect(await listDecisionsOf(await api(), ended)).toMatchObject([
      { stage: 'request', outcome: 'Allowed', resourceRevision: 1 },
      { stage: 'worker', outcome: 'Allowed', resourceRevision: 2 },
    ]);
  });

  test('policy drift: a new version supersedes', async () => {
    const report = await rig.request();
    await setPolicy(report, { deniedClassifications: ['Confidential', 'Restricted'] });
    await expectLapsed(report, 'Superseded', 'policy_stale');
  });

  test('policy drift: other rules under the same version supersede', async () => {
    const first = await rig.request();
    await (await api()).call(requestRoutines.revoke, { ...first, actor: 'key:test' });
    await setPolicy(first, { deniedClassifications: [] });
    const report = await requestReport(rig.system, first);
    const rules = '{"hold":false,"deniedClassifications":["Public"]}';
    await update('report_policy', { rules }, { workspace_id: report.workspaceId });
    await expectLapsed(report, 'Superseded', 'policy_altered');
  });

  describe('a compatibility rule', () => {
    const naming = ({ decision, destinationId }) => ({
      policies: [{ version: 1, fingerprint: decision.policyFingerprint }],
      destinations: [{ id: destinationId, revision: 1 }],
    });

    test('policy drift: lets the snapshots that it names run, and is in the evidence', async () => {
      const report = await rig.request();
      await setPolicy(report, { deniedClassifications: [], compatibility: naming(report) });
      await update('destination', { revision: 2 }, { id: report.destinationId });

      const ended = await rig.run(report);

      expect(ended.status).toBe('Completed');
      expect(execute).toHaveBeenCalledTimes(1);
      expect(await listDecisionsOf(await api(), ended)).toMatchObject([
        { policyVersion: 1, compatibilityVersion: null },
        { policyVersion: 2, compatibilityVersion: 1 },
      ]);
    });

    test('never excuses what the policy now refuses', async () => {
      const report = await rig.request();
      await setPolicy(report, { hold: true, compatibility: naming(report) });
      await expectLapsed(report, 'Superseded', 'no_longer_allowed');
    });
  });

  test('destination drift: an edited destination supersedes', async () => {
    const report = await rig.request();
    await update('destination', { revision: 2 }, { id: report.destinationId });
    await expectLapsed(report, 'Superseded', 'destination_stale');
  });

  test('retry semantics: asking again makes a new decision, grant and job', async () => {
    const lapsed = await rig.request();
    await update('document', { revision: 2 }, { id: lapsed.documentId });
    const before = await expectLapsed(lapsed, 'Superseded', 'resource_stale');

    const after = await rig.ended(await requestReport(rig.system, lapsed));

    expect(after.status).toBe('Completed');
    for (const id of ['id', 'decisionId', 'grantId']) expect(after[id]).not.toBe(before[id]);
    expect(await rig.read(lapsed)).toEqual(before);
    const events = await listGrantEvents(await api(), before);
    expect(events.map(({ event }) => event)).toEqual(['Issued', 'Superseded']);
  });
});
