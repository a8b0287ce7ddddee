import { randomUUID } from 'node:crypto';
import { Database } from '@mailroom/database';
import { deliveryRoutines } from '@mailroom/deliveries';
import { deletionRoutines } from '@mailroom/documents';
import { cancelJob, failJob, readOverview, readTimeline, retryJob } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { DELIVERY_WORKER, LONG_AGO } from '@mailroom/testing';
import { backdateEvents } from './backdate-events';
import { DeliveryCalls } from './delivery-calls';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OUTPUT_WORKERS, OutputCalls, SUMMARY_WORKER } from './output-calls';
import { FAILURE, VERDICT } from './routine-calls';
import { plantOldStates } from './upgrade/plant';
import { Release, VERSIONS } from './upgrade/release';

const eventsOf = async ({ tables }, where = {}) =>
  (await tables.rows('event', where)).sort((a, b) => a.id - b.id);

const timelineOf = async (system, upload) =>
  (await readTimeline(system.owner, upload, { limit: 100 })).rows;

const told = (timeline) =>
  timeline.map(({ type, attempt, errorCategory }) =>
    [type, attempt, errorCategory].filter(Boolean).join(' '),
  );

async function totals(system, workspaceId) {
  const { series } = await readOverview(system.owner, workspaceId, '1h');
  return ['clean', 'blocked'].map((name) => series.reduce((sum, span) => sum + span[name], 0));
}

async function purge({ system, calls }, upload) {
  const values = { ...upload, correlationId: randomUUID() };
  const { jobId } = await system.owner.callOne(deletionRoutines.deleteDocument, values);
  const worker = await system.as('purge-worker');
  await worker.call(deletionRoutines.finishPurge, await calls.lease(jobId, 'purge'));
}

async function actingAs(system, app, actor) {
  const database = await Database.connect(system.settings(app).secret('DATABASE_URL'), {
    actor,
    poolSize: 1,
  });
  system.onClose(() => database.close());
  return database;
}

eachDialect((install, systems) => {
  describe('the timeline', () => {
    test('of a scan that was taken from SQL comes from three rows, and has no dispatch', async () => {
      const { system, calls } = await install();
      const upload = await system.upload();
      const lease = { ...upload, token: (await calls.take()).leaseToken };
      expect(told(await timelineOf(system, upload))).toEqual(['stored', 'queued', 'started 1']);

      const worker = await system.as('scan-worker');
      await worker.call(beginScan, lease);
      await worker.call(recordVerdict, { ...lease, ...VERDICT });

      expect(told(await timelineOf(system, upload)).slice(2)).toEqual([
        'started 1',
        'succeeded 1',
        'verdict',
      ]);
      expect(await eventsOf(system, { document_id: upload.documentId })).toHaveLength(3);
    });

    test('has each attempt once, crashes included, and its pages add up', async () => {
      const { system, calls } = await install({ maxAttempts: 3 });
      const upload = await system.upload();
      await calls.dispatch();
      await calls.fail(await calls.lease(upload.jobId));
      await calls.crash(upload.jobId);
      await calls.claim(upload.jobId, { alone: false });
      await calls.crash(upload.jobId);
      await calls.claim(upload.jobId);
      await system.owner.call(cancelJob, upload);

      const timeline = await timelineOf(system, upload);
      expect(told(timeline)).toEqual([
        'stored',
        'queued',
        'dispatched',
        'started 1',
        'attempt_failed 1 test_error',
        'started 2',
        'attempt_failed 2 lease_expired',
        'started 3',
        'attempt_failed 3 lease_expired',
        'needs_attention lease_expired',
        'verdict',
        'resolved',
      ]);
      expect(await readTimeline(system.owner, upload, { limit: 6 })).toEqual({
        rows: timeline.slice(0, 6),
        more: true,
      });
      expect(await readTimeline(system.owner, upload, { limit: 6, after: 6 })).toEqual({
        rows: timeline.slice(6),
        more: false,
      });
      const stranger = { ...upload, workspaceId: await system.createWorkspace() };
      expect(await timelineOf(system, stranger)).toEqual([]);
    });

    test('has a send that a claim overtook, and a crash that a cancel found', async () => {
      const { system, calls } = await install();
      const upload = await system.upload();
      const token = randomUUID();
      const rows = await calls.claimRows(token);
      await calls.crash(upload.jobId);
      await calls.finalize(token, rows);
      await system.owner.call(cancelJob, upload);

      expect(told(await timelineOf(system, upload)).slice(2)).toEqual([
        'dispatched',
        'started 1',
        'attempt_failed 1 lease_expired',
        'cancelled cancelled',
        'verdict',
      ]);
    });
  });

  test('an output is a fact, and its causes lead back to the upload', async () => {
    const onOutput = { ...SUMMARY_WORKER.kinds[0], subscribesTo: ['output.extract'] };
    const workers = [EXTRACTOR, { ...SUMMARY_WORKER, kinds: [onOutput] }];
    const { system, calls } = await install({ workers });
    await calls.scan((await system.upload()).jobId);
    await new OutputCalls(system).extract('words');
    await new OutputCalls(system).summarize();

    const events = await eventsOf(system);
    const chain = (event) =>
      event ? [event.action, ...chain(events.find(({ id }) => id === event.cause_id))] : [];

    expect(chain(events.at(-1))).toEqual([
      'output.summary',
      'output.extract',
      'document_version.clean',
      'document.uploaded',
    ]);
  });

  test('kinds that would start each other for ever are refused', async () => {
    const onSummary = { ...EXTRACTOR.kinds[0], subscribesTo: ['output.summary'] };
    const workers = [{ ...EXTRACTOR, kinds: [onSummary] }, OUTPUT_WORKERS[1]];

    await expect(install({ workers })).rejects.toThrow('for ever: extract, summary, extract');
  });

  test('only the API can name an actor, for one call, and nobody can change an event', async () => {
    const { system, tables, calls } = await install();
    const upload = await system.upload();
    const names = ['key:1', undefined];
    const api = await actingAs(system, 'api', () => names.shift());
    const worker = await actingAs(system, 'scan-worker', () => 'key:forged');

    await worker.call(failJob, { ...(await calls.lease(upload.jobId)), ...FAILURE });
    await api.call(cancelJob, upload);
    const { jobId } = await api.callOne(retryJob, { ...upload, correlationId: randomUUID() });
    await system.owner.call(cancelJob, { ...upload, jobId });

    const events = (await eventsOf(system)).filter(({ action }) =>
      /failed|cancel|rescan/.test(action),
    );
    expect(events.map(({ actor }) => actor)).toEqual([
      expect.stringContaining('scan_worker'),
      'key:1',
      expect.stringContaining('api'),
      'operator',
    ]);
    await expect(tables.update('event', { actor: 'key:2' })).rejects.toThrow('never changed');
  });

  test("a document's events outlive its purge, and age out from then", async () => {
    const installed = await install({ grant: ['retention'] });
    const { system, calls } = installed;
    const gone = await system.upload();
    const kept = await system.upload();
    for (const { jobId } of [gone, kept]) await calls.scan(jobId, 'malicious');
    await purge(installed, gone);
    expect(await totals(system, gone.workspaceId)).toEqual([0, 2]);

    const reconciler = await system.as('reconciler');
    const prune = () =>
      reconciler.callOne(reconciliationRoutines.pruneEvents, { days: 8, limit: 10 });
    await backdateEvents(system, { kind: 'scan' }, LONG_AGO);
    expect(await prune()).toEqual({ pruned: 0 });
    await backdateEvents(system, { action: 'document.purged' }, LONG_AGO);
    await prune();

    expect((await eventsOf(system)).flatMap((event) => event.document_id ?? [])).toEqual(
      Array(3).fill(kept.documentId),
    );
  });

  test("a resend adds to a delivery's attempts", async () => {
    const { system } = await install({ workers: [DELIVERY_WORKER] });
    const act = new DeliveryCalls(system);
    const delivery = await act.unknown();

    for (const attempts of [1, 2]) {
      await act.ask(deliveryRoutines.resolve, { ...delivery, decision: 'resend' });
      const resent = await act.read(delivery);
      expect(resent.attempts).toBe(attempts);
      await act.fail(await act.begin(resent));
    }

    const changes = await eventsOf(system, { subject_id: delivery.deliveryId });
    expect(changes.map(({ code }) => code).join(' ')).toBe(
      'unknown pending unknown pending unknown',
    );
  });

  test('a released database gets its events from the rows that it holds', async () => {
    const system = await systems.empty();
    await new Release(system).endingAt(VERSIONS.find((name) => name >= '0016')).migrate();
    const [scan] = (await plantOldStates(system)).values();
    const now = new Date().toISOString();
    const ended = { status: 'needs_attention', attempts: 2, last_error_category: 'timeout' };
    await system.tables.update(
      'job',
      { ...ended, started_at: now, finished_at: now },
      { id: scan.jobId },
    );
    const verdict = { security_status: 'timed_out', reason: 'scan_timeout', scanned_at: now };
    await system.tables.update('document_version', verdict, { job_id: scan.jobId });

    await new Release(system).migrate();

    expect(told(await timelineOf(system, scan))).toEqual([
      'stored',
      'queued',
      'started 2',
      'needs_attention 2 timeout',
      'verdict',
    ]);
    expect(await totals(system, scan.workspaceId)).toEqual([0, 1]);
  });
});
