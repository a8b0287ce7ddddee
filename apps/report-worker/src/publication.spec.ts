// The invariants of a report's execution, from its claim to its artifact.
import { join } from 'node:path';
import { installationRoot } from '@mailroom/local-services';
import { listDecisionsOf, listGrantEvents, reasonCodeOf, settleReport } from '@mailroom/reports';
import { Storage } from '@mailroom/storage';
import { AppProcess, DELIVERY_WORKER, plantWebhook, requestReport } from '@mailroom/testing';
import { useReportRig } from './fixtures/report-rig';

const rig = useReportRig(DELIVERY_WORKER);
const { execute } = rig;

const blobOf = ({ workspaceId }, id) => rig.container.getBlockBlobClient(`${workspaceId}/${id}`);
const eventsOf = async (summary) => listGrantEvents(await rig.system.as('api'), summary);
const historyOf = async (summary) => (await eventsOf(summary)).map(({ event }) => event);
const revise = ({ documentId }) =>
  rig.system.tables.update('document', { revision: 2 }, { id: documentId });

async function toWebhook() {
  const upload = await rig.system.upload('text', await rig.system.createWorkspace());
  const { destinationId } = await plantWebhook(rig.system, upload.workspaceId);
  return requestReport(rig.system, upload, { destinationId });
}

test("a webhook's report is announced by a delivery with the execution's id", async () => {
  const report = await toWebhook();

  const { executionId, artifactId, sha256 } = await rig.run(report);

  const { body } = await rig.system.tables.row('delivery', { id: executionId });
  expect(JSON.parse(body)).toMatchObject({
    type: 'report.completed',
    timestamp: expect.stringMatching(/^\d{4}-.+\dZ$/),
    data: { jobId: report.jobId, documentId: report.documentId, artifactId, sha256 },
  });
});

test.each([
  ['its data is read', 'DELETE', 'document', 'documentId', 'resource_stale'],
  ['it is published', 'GET', 'document', 'documentId', 'resource_stale'],
  ['it is published', 'GET', 'destination', 'destinationId', 'destination_stale'],
])(
  'check to use: a change before %s (at %s, of the %s) leaves no artifact',
  async (_, method, table, id, grantReason) => {
    const report = await rig.request();

    await rig.interrupt(report, [method, 1], () =>
      rig.system.tables.update(table, { revision: 2 }, { id: report[id] }),
    );

    const ended = await rig.ended(report);
    expect(ended).toMatchObject({ grantStatus: 'FailedNoChange', grantReason });
    expect(reasonCodeOf(ended)).toBe('report.not-completed');
    const read = (await historyOf(ended)).includes('execution_started');
    expect(read).toBe(method !== 'DELETE');
    expect(await rig.blobs(report)).toEqual([]);
    expect(execute).toHaveBeenCalledTimes(1);
  },
);

test('idempotency: every attempt has the one execution id, and leaves one artifact', async () => {
  const report = await rig.request();
  let first;

  await rig.interrupt(
    report,
    ['GET', 1],
    (summary) => ((first = summary), rig.expireLease(report)),
  );

  const { executionId, artifactId } = first;
  expect(await rig.ended(report)).toMatchObject({ status: 'Completed', executionId });
  expect(execute.mock.calls.map(([execution]) => execution.executionId)).toEqual([
    executionId,
    executionId,
  ]);
  expect(await rig.blobs(report)).toEqual([artifactId]);
});

describe('ambiguity', () => {
  test('a grant in doubt is settled from the ledger, and is never Issued again', async () => {
    const report = await rig.request();
    await rig.leaveInDoubt(report);
    await rig.sendWakeUp(report);
    await rig.queueDrained();
    await rig.pauseChecks(false);

    expect(await historyOf(await rig.ended(report))).toEqual([
      'Issued',
      'Claimed',
      'execution_started',
      'publication_begun',
      'Reconciling',
      'Completed',
    ]);
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test('FailedNoChange is terminal', async () => {
    const report = await rig.request();
    await rig.interrupt(report, ['GET', 1], () => revise(report));
    const failed = await rig.ended(report);
    await rig.system.tables.update('document', { revision: 1 }, { id: report.documentId });

    await rig.sendWakeUp(report);
    await rig.queueDrained();

    expect(failed.grantStatus).toBe('FailedNoChange');
    expect(await rig.read(report)).toEqual(failed);
    expect(execute).toHaveBeenCalledTimes(1);
  });
});

test('retry semantics: another attempt keeps its ids, and another request gets new ones', async () => {
  const report = await rig.request();
  const idsOf = ({ id, decisionId, grantId }) => [id, decisionId, grantId];
  const asked = idsOf(await rig.read(report));

  await rig.interrupt(report, ['PUT', 1], () => rig.expireLease(report));
  const retried = idsOf(await rig.ended(report));
  expect(execute).toHaveBeenCalledTimes(2);
  const askedAgain = idsOf(await rig.ended(await requestReport(rig.system, report)));

  expect(retried).toEqual(asked);
  expect(new Set([...asked, ...askedAgain]).size).toBe(6);
  expect(execute).toHaveBeenCalledTimes(3);
});

test('evidence: one correlation joins every stage, and each keeps its own id', async () => {
  const report = await toWebhook();
  await rig.leaveInDoubt(report);
  await rig.pauseChecks(false);

  const ended = await rig.ended(report);

  const decisions = await listDecisionsOf(await rig.system.as('api'), ended);
  const check = await rig.system.tables.row('job', { id: ended.checkJobId });
  expect([...decisions.map((one) => one.correlationId), check.correlation_id]).toEqual(
    Array(3).fill(ended.correlationId),
  );
  const claim = (await eventsOf(ended)).find(({ event }) => event === 'Claimed');
  expect(claim.actor).toBe(new URL(rig.workerSettings.DATABASE_URL).username);
  const ids = [...decisions, ended, claim, check].map(({ id }) => id);
  expect(new Set([...ids, ended.grantId, ended.executionId, ended.correlationId]).size).toBe(8);
  const where = { document_id: report.documentId };
  expect(await rig.system.tables.rows('delivery', where)).toMatchObject([
    { id: ended.executionId },
  ]);
  expect((await rig.system.tables.row('job', { id: report.jobId })).resolved_at).not.toBeNull();
  expect(execute).toHaveBeenCalledTimes(1);
});

test('requester status: superseded, failed and reconciling reports each show, coarsely', async () => {
  const seen = (summary) => [summary.status, reasonCodeOf(summary)];
  const superseded = await rig.request();
  await revise(superseded);
  const lapsed = await rig.run(superseded);
  await rig.afterTest.pop()();
  const failing = await rig.request();
  await rig.interrupt(failing, ['GET', 1], () => revise(failing));
  const failed = await rig.ended(failing);
  await rig.afterTest.pop()();
  const doubted = await rig.request();

  expect([lapsed, failed, await rig.leaveInDoubt(doubted)].map(seen)).toEqual([
    ['NotCompleted', 'report.authorization-expired-or-stale'],
    ['NotCompleted', 'report.not-completed'],
    ['Running', 'report.pending'],
  ]);

  await rig.pauseChecks(false);
  expect(seen(await rig.ended(doubted))).toEqual(['Completed', 'report.completed']);
  expect(execute).toHaveBeenCalledTimes(2);
});

describe('partial result', () => {
  async function quarantined() {
    const report = await rig.request();
    await rig.interrupt(report, ['PUT', 2], ({ artifactId }) =>
      blobOf(report, artifactId).upload('half', 4),
    );
    const ended = await rig.ended(report);
    expect(ended).toMatchObject({
      status: 'NeedsReview',
      grantStatus: 'PartialCompleted',
      etag: null,
    });
    expect(await rig.blobs(report)).toHaveLength(2);
    expect(execute).toHaveBeenCalledTimes(1);
    const storage = new Storage(rig.system.settings('report-worker'));
    const settle = (resolution) =>
      settleReport(rig.system.owner, storage, report.jobId, resolution);
    return { report, settle, stagingId: ended.stagingId };
  }

  test('stays quarantined until an operator completes it from the staged copy', async () => {
    const { report, settle, stagingId } = await quarantined();

    expect([await settle('completed'), await settle('discarded')]).toEqual([
      'settled',
      'settled_otherwise',
    ]);

    expect(await rig.read(report)).toMatchObject({
      status: 'Completed',
      grantStatus: 'PartialCompleted',
      artifactId: stagingId,
    });
    expect(await rig.blobs(report)).toEqual([stagingId]);
  });

  test('can only be discarded once its staged copy is damaged too', async () => {
    const { report, settle, stagingId } = await quarantined();
    await blobOf(report, stagingId).upload('half', 4);

    expect([await settle('completed'), await settle('discarded')]).toEqual([
      'staging_damaged',
      'settled',
    ]);

    expect((await rig.read(report)).status).toBe('NotCompleted');
    expect(await rig.blobs(report)).toEqual([]);
  });
});

test.each([
  ['before its data is read', 'DELETE', 1, 'Completed'],
  ['before it is staged', 'PUT', 1, 'Completed'],
  ['once it is staged', 'GET', 1, 'Completed'],
  ['once its publication has begun', 'PUT', 2, 'FailedNoChange'],
  ['once it is published', 'GET', 2, 'Completed'],
  ['once it is verified', 'DELETE', 2, 'Completed'],
])(
  'a SIGKILL %s (%s %i) ends %s, with the artifacts that this says',
  async (_, method, nth, grantStatus) => {
    const report = await rig.request();
    const reached = rig.holdAt(method, nth);
    const main = join(installationRoot(), 'dist/apps/report-worker/main.js');
    const worker = new AppProcess(main, rig.workerSettings);
    await reached().finally(() => worker.kill());
    const { executionId, artifactId } = await rig.read(report);
    rig.proxy.cut();
    rig.proxy.release();
    await rig.expireLease(report);

    expect(await rig.run(report)).toMatchObject({ grantStatus, executionId });
    expect(await rig.blobs(report)).toEqual(grantStatus === 'Completed' ? [artifactId] : []);
    expect(execute).toHaveBeenCalledTimes(nth === 1 ? 1 : 0);
  },
);
