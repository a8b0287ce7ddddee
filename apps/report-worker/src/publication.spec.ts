import { join } from 'node:path';
import { pauseJobKind } from '@mailroom/job-truth';
import { installationRoot } from '@mailroom/local-services';
import { listDecisionsOf, listGrantEvents, reasonCodeOf, settleReport } from '@mailroom/reports';
import { Storage } from '@mailroom/storage';
import { AppProcess, DELIVERY_WORKER, plantWebhook, requestReport, until } from '@mailroom/testing';
import { useReportRig } from './fixtures/report-rig';
import { ReportExecutor } from './report-executor';

const rig = useReportRig(DELIVERY_WORKER);
let execute;
beforeEach(() => void (execute = jest.spyOn(ReportExecutor.prototype, 'execute')));
afterEach(() => execute.mockRestore());

const blobOf = ({ workspaceId }, id) => rig.container.getBlockBlobClient(`${workspaceId}/${id}`);
const eventsOf = async (summary) => listGrantEvents(await rig.system.as('api'), summary);
const pauseChecks = (paused) =>
  rig.system.owner.call(pauseJobKind, { kind: 'report-check', paused });

/** Runs a report up to one storage request, and lets something happen there. */
async function interrupt(report, method, nth, meanwhile) {
  const reached = rig.holdAt(method, nth);
  await rig.startWorker();
  await reached();
  await meanwhile(await rig.read(report));
  rig.proxy.release();
}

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

    await interrupt(report, method, 1, () =>
      rig.system.tables.update(table, { revision: 2 }, { id: report[id] }),
    );

    const ended = await rig.ended(report);
    expect(ended).toMatchObject({ grantStatus: 'FailedNoChange', grantReason });
    expect(reasonCodeOf(ended)).toBe('report.not-completed');
    const read = (await eventsOf(ended)).some(({ event }) => event === 'execution_started');
    expect(read).toBe(method !== 'DELETE');
    expect(await rig.blobs(report)).toEqual([]);
    expect(execute).toHaveBeenCalledTimes(1);
  },
);

test('idempotency: an operational retry keeps the job, the grant and the execution', async () => {
  const report = await rig.request();
  let first;

  await interrupt(report, 'GET', 1, (summary) => ((first = summary), rig.expireLease(report)));

  const { id, grantId, executionId, artifactId } = first;
  expect(await rig.ended(report)).toMatchObject({ status: 'Completed', id, grantId, executionId });
  expect(execute.mock.calls.map(([execution]) => execution.executionId)).toEqual([
    executionId,
    executionId,
  ]);
  expect(await rig.blobs(report)).toEqual([artifactId]);
});

test('ambiguity and evidence: with no answer after a publish, the ledger settles it and nothing runs again', async () => {
  const report = await toWebhook();
  await pauseChecks(true);
  await interrupt(report, 'GET', 2, () => rig.expireLease(report));

  await until(async () => (await rig.read(report)).grantStatus === 'Reconciling');
  expect(await rig.read(report)).toMatchObject({ status: 'Running', etag: null });
  await pauseChecks(false);

  const ended = await rig.ended(report);
  expect(ended).toMatchObject({ status: 'Completed', grantReason: 'artifact_intact' });
  expect(execute).toHaveBeenCalledTimes(1);
  expect(await rig.system.tables.rows('delivery', { document_id: report.documentId })).toHaveLength(
    1,
  );
  const events = await eventsOf(ended);
  expect(events.map(({ event }) => event)).toEqual([
    ...['Issued', 'Claimed', 'execution_started', 'publication_begun'],
    ...['Reconciling', 'Completed', 'announced'],
  ]);
  expect(events[1].actor).toBe(new URL(rig.workerSettings.DATABASE_URL).username);
  const decisions = await listDecisionsOf(await rig.system.as('api'), ended);
  const check = await rig.system.tables.row('job', { id: ended.checkJobId });
  expect([...decisions.map((one) => one.correlationId), check.correlation_id]).toEqual(
    Array(3).fill(ended.correlationId),
  );
  expect((await rig.system.tables.row('job', { id: report.jobId })).resolved_at).not.toBeNull();
});

describe('partial result', () => {
  async function quarantined() {
    const report = await rig.request();
    await interrupt(report, 'PUT', 2, ({ artifactId }) =>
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
