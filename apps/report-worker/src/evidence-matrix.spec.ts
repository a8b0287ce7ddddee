// What can happen between a decision and its execution: the boundary that answers each case, and
// how often the executor runs.
import { createHash } from 'node:crypto';
import { LONG_AGO, requestReport } from '@mailroom/testing';
import { lapsed, rejected, useReportRig } from './fixtures/report-rig';

const rig = useReportRig();

test('a normal delayed report is claimed once, and leaves the artifact that the ledger names', async () => {
  const report = await rig.request({ format: 'pdf' });

  const { status, grantStatus, artifactId, sha256 } = await rig.run(report);

  expect([status, grantStatus]).toEqual(['Completed', 'Completed']);
  expect(rig.execute).toHaveBeenCalledTimes(1);
  expect(await rig.blobs(report)).toEqual([artifactId]);
  const blob = rig.container.getBlobClient(`${report.workspaceId}/${artifactId}`);
  const bytes = await blob.downloadToBuffer();
  expect(bytes.subarray(0, 5).toString()).toBe('%PDF-');
  expect(createHash('sha256').update(bytes).digest('hex')).toBe(sha256);
});

test('a grant that expires in the queue is Expired', async () => {
  const report = await rig.request();
  await rig.grants.signAgain(report, { expiresAt: LONG_AGO });
  expect(await rig.refusal(report)).toEqual(lapsed('Expired', 'grant_expired'));
});

test('a duplicate delivery after the first claim executes nothing more', async () => {
  const report = await rig.request();
  const first = await rig.run(report);

  await rig.sendWakeUp(report);
  await rig.queueDrained();

  expect(await rig.read(report)).toEqual(first);
  expect(rig.execute).toHaveBeenCalledTimes(1);
});

test('a job that is pointed at another resource is a binding mismatch', async () => {
  const report = await rig.request();
  await rig.redirect(report);
  expect(await rig.refusal(report)).toEqual(rejected('resource_mismatch'));
});

test("a job that is given another job's grant is a binding mismatch", async () => {
  const other = await rig.request();
  await rig.revoke(other);
  const report = await requestReport(rig.system, other, { destinationId: other.destinationId });
  await rig.grants.replace(report, await rig.grants.signed(other));
  expect(await rig.refusal(report)).toEqual(rejected('job_binding_mismatch'));
});

test('a grant for another executor is an audience mismatch', async () => {
  const report = await rig.request();
  await rig.grants.signAgain(report, { audience: 'another' });
  expect(await rig.refusal(report)).toEqual(rejected('audience_mismatch'));
});

test('a grant whose claims were changed has an invalid proof', async () => {
  const report = await rig.request();
  await rig.grants.forge(report, { expiresAt: '2999-01-01T00:00:00.000Z' });
  expect(await rig.refusal(report)).toEqual(rejected('proof_invalid'));
});

test('a new revision of the resource leaves the grant Superseded', async () => {
  const report = await rig.request();
  await rig.system.tables.update('document', { revision: 2 }, { id: report.documentId });
  expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'resource_stale'));
});

test('a new version of the policy leaves the grant Superseded', async () => {
  const report = await rig.request();
  await rig.changePolicy(report, { deniedClassifications: ['Confidential', 'Restricted'] });
  expect(await rig.refusal(report)).toEqual(lapsed('Superseded', 'policy_stale'));
});

test('a grant that is revoked before its claim is Revoked', async () => {
  const report = await rig.request();
  await rig.sendWakeUp(report);
  await rig.revoke(report);

  await rig.startWorker();
  await rig.queueDrained();

  expect(await rig.read(report)).toMatchObject({ grantStatus: 'Revoked', grantReason: 'revoked' });
  expect(rig.execute).not.toHaveBeenCalled();
});

test('an authenticated worker with no grant is rejected', async () => {
  const report = await rig.request();
  await rig.grants.replace(report, null);
  expect(await rig.refusal(report)).toEqual(rejected('grant_missing'));
});

test('no answer after a possible publish is Reconciling, with no second execution', async () => {
  const report = await rig.request();

  const { artifactId } = await rig.leaveInDoubt(report);
  await rig.pauseChecks(false);

  expect(await rig.ended(report)).toMatchObject({ grantReason: 'artifact_intact' });
  expect(await rig.blobs(report)).toEqual([artifactId]);
  expect(rig.execute).toHaveBeenCalledTimes(1);
});
