import { randomUUID } from 'node:crypto';
import {
  deletionRoutines,
  findOutput,
  listDocuments,
  passGate,
  requestRescan,
  sweepRoutines,
} from '@mailroom/documents';
import { backfill, beginEffect, cancelJob, completeJob, retryJob } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { restoreRoutines } from '@mailroom/restore';
import { LONG_AGO } from '@mailroom/testing';
import { outputRoutines } from '@mailroom/worker';
import { eachDialect } from './each-dialect';
import { FILE, OUTPUT_WORKERS, OutputCalls } from './output-calls';

const REQUEST = {
  workspaceId: null,
  outdated: false,
  all: false,
  firesRules: false,
  dryRun: false,
};
const BLOCKED = { outcome: 'blocked', reason: 'malware_found' };

eachDialect((install) => {
  async function installed(options = {}) {
    const { system, tables, calls } = await install({ workers: OUTPUT_WORKERS, ...options });
    const api = await system.as('api');
    const outputs = new OutputCalls(system);
    const keyOf = ({ workspaceId, documentId }) => ({ workspaceId, id: documentId });
    return {
      system,
      tables,
      calls,
      api,
      outputs,
      async scanned(status = 'clean', workspaceId = undefined) {
        const upload = await system.upload('bytes', workspaceId);
        await calls.scan(upload.jobId, status);
        return upload;
      },
      async rescan(upload, status) {
        const { jobId } = await requestRescan(api, keyOf(upload), { correlationId: randomUUID() });
        await calls.scan(jobId, status);
      },
      async beginRescan(upload) {
        const { jobId } = await requestRescan(api, keyOf(upload), { correlationId: randomUUID() });
        return { ...upload, jobId };
      },
      content: (upload, number = undefined) => passGate(api, keyOf(upload), number),
      /** Runs the sweep that is due, if there is one, and returns the blobs that it named. */
      async sweep() {
        const dispatcher = await system.as('dispatcher');
        const purger = await system.as('purge-worker');
        await dispatcher.call(sweepRoutines.schedule, {});
        await dispatcher.call(sweepRoutines.schedule, {});
        const jobs = await tables.rows('job', { kind: 'purge', status: 'queued' });
        if (jobs.length === 0) return [];
        expect(jobs).toHaveLength(1);
        const lease = await calls.lease(jobs[0].id, 'purge');
        const named = await purger.call(sweepRoutines.begin, { ...lease, limit: 9 });
        const blobs = named.map(({ blobId }) => ({ name: `${lease.workspaceId}/${blobId}` }));
        await purger.call(sweepRoutines.finish, { ...lease, blobs });
        return named;
      },
      read: (upload, kind = null, number = undefined) =>
        findOutput(api, keyOf(upload), kind, number),
      async search({ workspaceId }, q) {
        const { rows } = await listDocuments(api, workspaceId, { q }, { limit: 10 });
        return rows.map(({ id }) => id);
      },
      fill: (kind, request = {}) =>
        backfill(system.owner, {
          ...REQUEST,
          kind,
          correlationId: randomUUID(),
          batchSize: 2,
          ...request,
        }),
      declare: async (handlerRevision) =>
        (await system.as('extract-worker')).call(outputRoutines.declareRevision, {
          kind: 'extract',
          handlerRevision,
        }),
    };
  }

  test('text is due, then commits once with its words and its fact, in its workspace', async () => {
    const { system, tables, outputs, scanned, read, search } = await installed();
    const upload = await scanned();
    expect([await read(upload), await read(upload, 'summary')]).toEqual([
      { outcome: 'due' },
      { outcome: 'due' },
    ]);
    const lease = await outputs.lease('extract');

    expect(await outputs.extract('Überweisung 4711 請求書', lease)).toBe(true);
    expect(await outputs.extract('duplicate', lease)).toBe(false);

    expect(JSON.parse((await read(upload)).body)).toEqual({
      pages: [{ number: 1, text: 'Überweisung 4711 請求書', source: 'ocr' }],
    });
    expect(await tables.row('job', { kind: 'summary' })).toMatchObject({ is_live: true });
    for (const q of ['uberw', 'file 4711', '請求'])
      expect(await search(upload, q)).toEqual([upload.documentId]);
    expect(await search(upload, '4711 duplicate')).toEqual([]);
    expect(await search({ workspaceId: await system.createWorkspace() }, '4711')).toEqual([]);
  });

  test('a rescan that finds malware closes text, search and outputs at once', async () => {
    const { system, tables, outputs, scanned, rescan, read, search, fill, declare } =
      await installed();
    const upload = await scanned();
    await outputs.extract('invoice');
    await outputs.summarize();
    await declare(2);
    await fill('extract', { outdated: true });
    await outputs.extract('invoice');
    const reading = await outputs.lease('summary');
    const openText = async () =>
      (await system.as('summary-worker')).call(outputRoutines.openText, { ...reading, from: 0 });
    expect(await openText()).toMatchObject([
      { gate: 'open', number: 1, source: 'ocr', text: 'invoice' },
    ]);

    // The mark alone, with the version that was read still current.
    await tables.update('blob', { found_malicious_at: new Date().toISOString() });
    expect(await search(upload, 'invoice')).toEqual([]);
    await tables.update('blob', { found_malicious_at: null });
    expect(await search(upload, 'invoice')).toHaveLength(1);
    await rescan(upload, 'malicious');

    expect([await read(upload, null, 1), await read(upload, 'summary', 1)]).toEqual([
      BLOCKED,
      BLOCKED,
    ]);
    expect(await search(upload, 'invoice')).toEqual([]);
    expect(await openText()).toMatchObject([
      { gate: 'blocked', number: null, source: null, text: null },
    ]);
  });

  test('clean bytes stay open through a rescan that waits, is cancelled, fails or times out', async () => {
    const { calls, api, outputs, scanned, beginRescan, rescan, content, read, search } =
      await installed();
    const upload = await scanned();
    await outputs.extract('invoice');
    await outputs.summarize();
    const served = async () => [
      (await content(upload)).outcome,
      (await read(upload)).outcome,
      (await read(upload, 'summary')).outcome,
      await search(upload, 'invoice'),
    ];
    const open = ['open', 'json', 'file', [upload.documentId]];

    const waiting = await beginRescan(upload);
    expect(await served()).toEqual(open);
    expect(await content(upload, 2)).toEqual({ outcome: 'pending' });
    await api.call(cancelJob, waiting);
    expect(await served()).toEqual(open);
    for (const category of ['engine_error', 'timeout']) {
      await calls.fail(await calls.lease((await beginRescan(upload)).jobId), {
        category,
        retryInMs: null,
      });
      expect(await served()).toEqual(open);
    }

    await rescan(upload, 'unscannable');
    expect(await served()).toEqual(['blocked', 'blocked', 'blocked', []]);
    await beginRescan(upload);
    expect(await served()).toEqual(['pending', 'pending', 'pending', []]);
  });

  test('a new upload, and a rescan of it, never fall back to other bytes', async () => {
    const { system, outputs, scanned, beginRescan, content, search } = await installed();
    const upload = await scanned();
    await outputs.extract('invoice');
    await system.uploadVersion(upload);
    await beginRescan(upload);
    expect([await content(upload), await search(upload, 'invoice')]).toEqual([
      { outcome: 'pending' },
      [],
    ]);
  });

  test('a clean rescan makes a job only for a kind that has neither an output nor an open job', async () => {
    const { tables, api, outputs, scanned, rescan, read } = await installed();
    const upload = await scanned();
    const jobs = async () => [
      (await tables.rows('job', { kind: 'extract' })).length,
      (await tables.rows('job', { kind: 'summary' })).length,
    ];

    await rescan(upload, 'clean');
    expect([await jobs(), await read(upload)]).toEqual([[1, 0], { outcome: 'due' }]);
    await outputs.extract('invoice');
    await rescan(upload, 'clean');
    expect(await jobs()).toEqual([1, 1]);

    await api.call(cancelJob, await outputs.lease('summary'));
    await rescan(upload, 'clean');
    await outputs.summarize();
    await rescan(upload, 'clean');
    expect(await jobs()).toEqual([1, 2]);
    expect((await read(upload, 'summary', 1)).outcome).toBe('file');
  });

  test('a job that meets a closed gate displaces no output', async () => {
    const { system, outputs, scanned, rescan, read, fill, declare } = await installed();
    const upload = await scanned();
    await outputs.extract('invoice');
    await declare(2);
    await fill('extract', { outdated: true });
    await rescan(upload, 'unscannable');
    const skip = {
      body: null,
      skipReason: 'content_blocked',
      skipDetail: null,
      handlerRevision: 2,
    };
    const worker = await system.as('extract-worker');
    await worker.call(completeJob, { ...(await outputs.lease('extract')), ...skip });

    await rescan(upload, 'clean');

    expect((await read(upload)).body).toContain('invoice');
  });

  test('bytes that are read late displace no words, and once blocked publish nothing', async () => {
    const { system, tables, calls, outputs, scanned, rescan, search } = await installed();
    const upload = await scanned();
    const first = await outputs.lease('extract');
    await calls.scan((await system.uploadVersion(upload)).jobId, 'clean');
    await outputs.extract('current');

    await outputs.extract('stale', first);
    expect([await search(upload, 'current'), await search(upload, 'stale')]).toEqual([
      [upload.documentId],
      [],
    ]);

    await calls.scan((await system.uploadVersion(upload)).jobId, 'clean');
    await rescan(upload, 'malicious');
    await outputs.extract('blocked');
    expect(await tables.rows('job', { kind: 'summary' })).toHaveLength(2);
  });

  test('a reserved file is swept once its attempt is over, and not before', async () => {
    const { system, tables, outputs, scanned, sweep } = await installed();
    await scanned();
    await outputs.extract('a secret');
    const worker = await system.as('summary-worker');
    const writing = await outputs.lease('summary');
    const { blobId } = await worker.callOne(outputRoutines.reserveBlob, writing);
    expect(await sweep()).toEqual([]);

    await tables.update('job', { lease_until: LONG_AGO }, { id: writing.jobId });

    expect(await sweep()).toEqual([{ container: 'mailroom-summary', blobId }]);
    expect(await tables.mentioning(blobId)).toEqual({});
  });

  test('a replaced file is swept, and its successor is checked by a restore and purged', async () => {
    const { system, tables, calls, api, outputs, scanned, fill, declare, sweep } =
      await installed();
    const upload = await scanned();
    await outputs.extract('a secret');
    const replaced = await outputs.summarize();
    await declare(2);
    await fill('extract', { outdated: true });
    await outputs.extract('a secret again');
    const files = [{ container: 'mailroom-summary', blobId: await outputs.summarize() }];

    expect(await sweep()).toEqual([{ container: 'mailroom-summary', blobId: replaced }]);
    expect(await sweep()).toEqual([]);

    const renew = (sha256) =>
      system.owner.callOne(restoreRoutines.renewEtag, {
        ...upload,
        blobId: files[0].blobId,
        sha256,
        etag: 'copy',
      });
    expect([await renew('other'), await renew(FILE.sha256)]).toEqual([
      { renewed: false },
      { renewed: true },
    ]);
    const after = '00000000-0000-0000-0000-000000000000';
    expect(await system.owner.call(restoreRoutines.listNeeded, { after, limit: 9 })).toContainEqual(
      expect.objectContaining({ ...files[0], sha256: FILE.sha256, etag: 'copy' }),
    );

    const [{ jobId }] = await api.call(deletionRoutines.deleteDocument, {
      ...upload,
      correlationId: randomUUID(),
    });
    const purger = await system.as('purge-worker');
    const lease = await calls.lease(jobId, 'purge');
    expect(await purger.call(deletionRoutines.beginPurge, lease)).toEqual(
      expect.arrayContaining(files),
    );
    await purger.call(deletionRoutines.finishPurge, lease);
    expect(Object.keys(await tables.mentioning(upload.documentId)).sort()).toEqual([
      'document',
      'event',
      'job',
    ]);
  });

  test('a file that is being written is purged too, once its writer has had to stop', async () => {
    const { system, tables, calls, api, outputs, scanned } = await installed();
    const upload = await scanned();
    await outputs.extract('a secret');
    const worker = await system.as('summary-worker');
    const writing = await outputs.lease('summary');
    const reserve = () => worker.callOne(outputRoutines.reserveBlob, writing);
    const { blobId } = await reserve();
    const { lease_until: leaseEnd } = await tables.row('job', { id: writing.jobId });
    const all = { after: '00000000-0000-0000-0000-000000000000', limit: 9 };
    expect(await system.owner.call(restoreRoutines.listNeeded, all)).toHaveLength(1);

    const [{ jobId }] = await api.call(deletionRoutines.deleteDocument, {
      ...upload,
      correlationId: randomUUID(),
    });

    expect(await reserve()).toEqual({ blobId: null });
    expect((await tables.row('job', { id: jobId })).due_at).toEqual(leaseEnd);
    expect((await calls.claim(jobId, { kind: 'purge' })).outcome).toBe('not_now');
    await tables.update('job', { due_at: LONG_AGO }, { id: jobId });
    const purger = await system.as('purge-worker');
    const lease = await calls.lease(jobId, 'purge');
    expect(await purger.call(deletionRoutines.beginPurge, lease)).toContainEqual({
      container: 'mailroom-summary',
      blobId,
    });
  });

  describe('a backfill', () => {
    test('never repeats an effect whose outcome is unknown, however old its job is', async () => {
      const { system, tables, calls, scanned, fill } = await installed({ grant: ['retention'] });
      await scanned();
      const lease = await new OutputCalls(system).lease('extract');
      await (await system.as('extract-worker')).call(beginEffect, lease);
      await calls.fail(lease, {}, 'extract-worker');
      await calls.dispatch();
      await tables.update(
        'job',
        { finished_at: LONG_AGO, resolved_at: LONG_AGO },
        { kind: 'extract' },
      );
      const reconciler = await system.as('reconciler');
      const prune = () =>
        reconciler.callOne(reconciliationRoutines.pruneJobs, { days: 1, limit: 10 });

      await prune();
      expect(await fill('extract')).toMatchObject({ started: 0, failed: 1 });

      // As erasing its document leaves it.
      await tables.update('job', { version_id: null }, { kind: 'extract' });
      expect(await prune()).toEqual({ pruned: 1 });
    });

    test('gives each version with the fact one job, even when two run at once', async () => {
      const { system, tables, scanned, read, fill } = await installed({ disable: ['extract'] });
      const other = await system.createWorkspace();
      const clean = [await scanned(), await scanned(), await scanned('clean', other)];
      await scanned('malicious');
      await system.upload();
      expect(await read(clean[0])).toEqual({
        outcome: 'unavailable',
        reason: 'not_scheduled',
        detail: null,
      });
      await expect(fill('extract')).rejects.toThrow('disabled');
      await expect(fill('scan')).rejects.toThrow('no output');
      await system.provision({ enable: ['extract'] });
      await expect(fill('extract', { outdated: true })).rejects.toThrow('revision is not known');
      expect(await fill('extract', { dryRun: true, workspaceId: other })).toMatchObject({
        started: 1,
      });

      const runs = await Promise.all([fill('extract'), fill('extract')]);

      expect([runs[0].started + runs[1].started, runs[0].busy + runs[1].busy]).toEqual([3, 3]);
      const jobs = await tables.rows('job', { kind: 'extract' });
      expect(jobs.map((job) => job.document_id).sort()).toEqual(
        clean.map(({ documentId }) => documentId).sort(),
      );
      expect(await fill('summary')).toMatchObject({ started: 0 });
    });

    test('redoes only what is outdated, and a skip then takes the old text away', async () => {
      const { system, outputs, scanned, read, search, fill, declare, tables } = await installed();
      const upload = await scanned();
      await outputs.extract('old');
      await declare(1);
      expect(await fill('extract', { outdated: true })).toMatchObject({ started: 0, revision: 1 });
      await declare(2);
      expect(await fill('extract')).toMatchObject({ started: 0 });
      expect(await fill('extract', { outdated: true, firesRules: true })).toMatchObject({
        started: 1,
      });
      expect((await tables.row('job', { kind: 'extract', status: 'queued' })).is_live).toBe(true);
      expect((await read(upload)).outcome).toBe('json');

      const skip = { body: null, skipReason: 'encrypted', skipDetail: null, handlerRevision: 2 };
      await (
        await system.as('extract-worker')
      ).call(completeJob, { ...(await outputs.lease('extract')), ...skip });

      expect(await read(upload)).toEqual({
        outcome: 'unavailable',
        reason: 'encrypted',
        detail: null,
      });
      expect(await search(upload, 'old')).toEqual([]);
      expect(await fill('extract', { outdated: true })).toMatchObject({ started: 0 });
    });

    test('leaves a failure to the operator, and fires no rules through a retry or a fact', async () => {
      const { system, tables, calls, api, outputs, scanned, read, fill } = await installed({
        disable: ['extract'],
      });
      const upload = await scanned();
      await system.provision({ enable: ['extract'] });
      await fill('extract');
      const lease = await outputs.lease('extract');
      await calls.fail(lease, { retryInMs: null }, 'extract-worker');
      expect(await read(upload)).toEqual({
        outcome: 'unavailable',
        reason: 'test_error',
        detail: null,
      });
      expect(await fill('extract')).toMatchObject({ started: 0, failed: 1 });

      await api.call(retryJob, { ...lease, correlationId: randomUUID() });
      await outputs.extract('text');

      expect(await tables.row('job', { kind: 'summary' })).toMatchObject({ is_live: false });
    });
  });
});
