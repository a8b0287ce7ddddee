// The invariants of a report's authority, from its decision to its claim. Those of its execution
// are in publication.spec.ts.
import { createHash, randomUUID } from 'node:crypto';
import { executionRoutines, listDecisionsOf } from '@mailroom/reports';
import { LONG_AGO, asWorker, requestReport, until } from '@mailroom/testing';
import { lapsed, rejected, useReportRig } from './fixtures/report-rig';

const rig = useReportRig();

const update = (...values) => rig.system.tables.update(...values);
const jobOf = ({ jobId }) => rig.system.tables.row('job', { id: jobId });
const decisionsOf = async (report) =>
  listDecisionsOf(await rig.system.as('api'), await rig.read(report));

test('decision to grant: only Allowed issues one, bound to its exact intent, snapshot and policy', async () => {
  const report = await rig.request();
  const { decision, workspaceId, jobId, documentId, destinationId } = report;
  expect(await rig.grants.claims(report)).toMatchObject({
    operation: 'report.generate',
    workspaceId,
    jobId,
    decisionId: decision.id,
    scope: {
      resourceId: documentId,
      resourceRevision: 1,
      destinationId,
      destinationRevision: 1,
      policy: { id: 'report-generation', version: 1, fingerprint: decision.policyFingerprint },
    },
  });
  const { expiresAt, createdAt } = await rig.run(report);
  expect(expiresAt - createdAt).toBeGreaterThan(540_000);
  expect(expiresAt - createdAt).toBeLessThanOrEqual(600_001);

  await rig.changePolicy(report, { hold: true });
  await expect(requestReport(rig.system, report)).rejects.toThrow('REPORT_GENERATION_ON_HOLD');
  await update('document', { classification: 'Restricted' }, { id: documentId });
  await expect(requestReport(rig.system, report)).rejects.toThrow('RESTRICTED_RESOURCE_DENIED');

  const rows = (table, where = {}) =>
    rig.system.tables.rows(table, { workspace_id: workspaceId, ...where });
  expect(await rows('capability_grant')).toHaveLength(1);
  expect(await rows('job', { kind: 'report' })).toHaveLength(1);
  expect(rig.execute).toHaveBeenCalledTimes(1);
});

test('canonical intent: its digest and version reach the worker unchanged', async () => {
  const report = await rig.request({ purposeCode: 're\u0301vision' });
  const canonical =
    `report-generate-v1\nresource=36:${report.documentId}\nreportType=12:case-summary\n` +
    `format=3:csv\ndestination=36:${report.destinationId}\npurpose=9:r\u00e9vision\n`;
  const intentDigest = `sha256:${createHash('sha256').update(canonical).digest('hex')}`;

  await rig.run(report);

  expect(await decisionsOf(report)).toMatchObject(
    ['request', 'worker'].map((stage) => ({
      stage,
      intentDigest,
      intentVersion: 'report-generate-v1',
    })),
  );
  expect(rig.execute).toHaveBeenCalledTimes(1);
});

describe('queue binding', () => {
  const alter = (values) => (report) => update('report', values, { id: report.jobId });
  const sign = (claims) => (report) => rig.grants.signAgain(report, claims);

  test.each([
    ['resource', (report) => rig.redirect(report), 'resource_mismatch'],
    ['operation', sign({ operation: 'report.delete' }), 'operation_mismatch'],
    ['digest', alter({ intent_digest: 'sha256:other' }), 'intent_mismatch'],
    ['format', alter({ format: 'pdf' }), 'intent_mismatch'],
    ['job id', sign({ jobId: randomUUID() }), 'job_binding_mismatch'],
    ['tenant', sign({ workspaceId: randomUUID() }), 'tenant_mismatch'],
  ])('another %s is rejected before the claim', async (_, tamper, reason) => {
    const report = await rig.request();
    await tamper(report);
    expect(await rig.refusal(report)).toEqual(rejected(reason));
  });

  test('a grant that is paired with another job still serves its own', async () => {
    const real = await rig.request();
    const swapped = await requestReport(rig.system, real, { destinationId: real.destinationId });
    await rig.grants.replace(swapped, await rig.grants.signed(real));

    expect(await rig.run(swapped)).toMatchObject({ grantStatus: 'Issued' });
    expect((await rig.ended(real)).status).toBe('Completed');
    expect(rig.execute.mock.calls.map(([{ jobId }]) => jobId)).toEqual([real.jobId]);
  });

  test('a message that contradicts its job is poison, and the job runs once', async () => {
    const report = await rig.request();
    await rig.sendWakeUp(report, { eventType: 'report.delete' });

    expect((await rig.run(report)).status).toBe('Completed');
    await until(async () =>
      (await rig.system.peek('mailroom-report-poison')).join().includes('report.delete'),
    );
    expect(rig.execute).toHaveBeenCalledTimes(1);
  });
});

describe('proof and audience', () => {
  test.each([
    ['an invalid proof', 'forge', { actor: 'key:other' }, 'proof_invalid'],
    ['an untrusted issuer', 'signAgain', { issuer: 'another' }, 'issuer_not_trusted'],
    ['a wrong audience', 'signAgain', { audience: 'api' }, 'audience_mismatch'],
  ])('%s executes nothing', async (_, tamper, claims, reason) => {
    const report = await rig.request();
    await rig.grants[tamper](report, claims);
    expect(await rig.refusal(report)).toEqual(rejected(reason));
  });

  test('a key that the worker does not trust executes nothing until it does, and old keys still serve', async () => {
    const old = await rig.request();
    await rig.system.provision({ rotateKeys: true });
    const [newest, previous] = rig.workerSettings.GRANT_VERIFYING_KEYS.split(',');
    const early = await rig.request();

    await rig.startWorker({ GRANT_VERIFYING_KEYS: previous });
    await until(async () => (await jobOf(early)).last_error_category === 'key_unknown');
    expect((await rig.ended(old)).status).toBe('Completed');
    expect(rig.execute).toHaveBeenCalledTimes(1);
    await rig.afterTest.pop()();
    await rig.startWorker({ GRANT_VERIFYING_KEYS: `${newest},${previous}` });

    expect((await rig.ended(early)).status).toBe('Completed');
    expect(rig.execute).toHaveBeenCalledTimes(2);
  });
});

test("worker identity: the reporter's login is required, and reads no data without a claimed grant", async () => {
  const report = await rig.request();

  await asWorker(rig.system, 'report', report.jobId, async (lease) => {
    for (const app of ['api', 'scan-worker']) {
      const stranger = await rig.system.as(app);
      await expect(stranger.call(executionRoutines.open, lease.key)).rejects.toThrow(/permission/i);
    }
    expect(await lease.call(executionRoutines.open, {})).toBeDefined();
    expect(await lease.call(executionRoutines.readData, {})).toBeUndefined();
  });

  await rig.grants.replace(report, null);
  await rig.expireLease(report);
  expect(await rig.refusal(report)).toEqual(rejected('grant_missing'));
});

test("expiry and revocation: a grant that expires by the database's clock, or is revoked, executes nothing", async () => {
  const expired = await rig.request();
  const revoked = await rig.request();
  // Its signed expiry is still ahead, so only the claim itself can refuse it.
  await update('capability_grant', { expires_at: LONG_AGO }, { job_id: expired.jobId });
  await rig.sendWakeUp(revoked);
  await rig.revoke(revoked);

  expect(await rig.refusal(expired)).toEqual(lapsed('Expired', 'grant_expired'));
  await rig.queueDrained();

  expect(await rig.read(revoked)).toMatchObject({ grantStatus: 'Revoked' });
  expect(rig.execute).not.toHaveBeenCalled();
});

test('replay: fifty deliveries to two workers at once make one claim and one execution', async () => {
  const report = await rig.request();
  for (let copy = 0; copy < 50; copy++) await rig.sendWakeUp(report);

  await Promise.all([1, 2].map(() => rig.startWorker({ WORKER_CONCURRENCY: '25' })));

  expect((await rig.ended(report)).status).toBe('Completed');
  const where = { workspace_id: report.workspaceId };
  expect(await rig.system.tables.rows('report_execution', where)).toHaveLength(1);
  expect(rig.execute).toHaveBeenCalledTimes(1);
});

test('resource drift: a new revision supersedes, though a fresh decision allows it', async () => {
  const report = await rig.request();
  await update('document', { revision: 2 }, { id: report.documentId });

  expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'resource_stale'));

  expect(await decisionsOf(report)).toMatchObject([
    { stage: 'request', outcome: 'Allowed', resourceRevision: 1 },
    { stage: 'worker', outcome: 'Allowed', resourceRevision: 2 },
  ]);
});

describe('policy drift', () => {
  const naming = ({ decision, destinationId }) => ({
    policies: [{ version: 1, fingerprint: decision.policyFingerprint }],
    destinations: [{ id: destinationId, revision: 1 }],
  });

  test('a laxer version supersedes too', async () => {
    const report = await rig.request();
    await rig.changePolicy(report, { deniedClassifications: [] });
    expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'policy_stale'));
  });

  test('other rules under the same version supersede', async () => {
    const first = await rig.request();
    await rig.revoke(first);
    await rig.changePolicy(first, { deniedClassifications: [] });
    const report = await requestReport(rig.system, first);
    const rules = '{"hold":false,"deniedClassifications":["Public"]}';
    await update('report_policy', { rules }, { workspace_id: report.workspaceId });
    expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'policy_altered'));
  });

  test('a compatibility rule lets the snapshots that it names run, and its version is kept', async () => {
    const report = await rig.request();
    await rig.changePolicy(report, { deniedClassifications: [], compatibility: naming(report) });
    await update('destination', { revision: 2 }, { id: report.destinationId });

    expect((await rig.run(report)).status).toBe('Completed');

    expect(rig.execute).toHaveBeenCalledTimes(1);
    expect(await decisionsOf(report)).toMatchObject([
      { policyVersion: 1, compatibilityVersion: null },
      { policyVersion: 2, compatibilityVersion: 1 },
    ]);
  });

  test('a compatibility rule never excuses what the policy now refuses', async () => {
    const report = await rig.request();
    await rig.changePolicy(report, { hold: true, compatibility: naming(report) });
    expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'no_longer_allowed'));
  });
});

test('destination drift: an edited destination supersedes', async () => {
  const report = await rig.request();
  await update('destination', { revision: 2 }, { id: report.destinationId });
  expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'destination_stale'));
});

test('credential custody: no secret is in a grant or message, and no private key in a worker', async () => {
  const report = await rig.request();
  const { api: ours, 'report-worker': theirs } = rig.system.credentials;
  const carried = JSON.stringify([
    await rig.grants.claims(report),
    await rig.system.wakeUp(report.jobId),
  ]);

  for (const secret of [ours.GRANT_SIGNING_KEYS, 'sig=', '://']) {
    expect(carried).not.toContain(secret);
  }
  expect(JSON.stringify(theirs)).not.toContain(ours.GRANT_SIGNING_KEYS);
  await rig.run(report);
  expect(rig.execute).toHaveBeenCalledTimes(1);
});
