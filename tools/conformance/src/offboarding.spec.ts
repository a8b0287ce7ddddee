import { randomUUID } from 'node:crypto';
import { deletionRoutines } from '@mailroom/documents';
import { cancelJob, claimRoutine, retryJob } from '@mailroom/job-truth';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { beginScan } from '@mailroom/scanning';
import { LONG_AGO } from '@mailroom/testing';
import { outputRoutines } from '@mailroom/worker';
import { createWorkspace, offboardingRoutines } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';
import { OUTPUT_WORKERS, OutputCalls } from './output-calls';
import { PurgeCalls } from './purge-calls';

const { beginPurge, finishPurge, countRemains } = offboardingRoutines;

eachDialect((install) => {
  test('deletion voids running jobs at once, lets no other start, and takes no upload', async () => {
    const { system, tables, calls } = await install();
    const running = await system.upload();
    const queued = await system.upload();
    const lease = await calls.lease(running.jobId);
    const scanner = await system.as('scan-worker');
    const late = { ...(await system.wakeUp(queued.jobId)), ...queued, kind: 'scan' };
    const purge = new PurgeCalls(system, running.workspaceId);

    await purge.delete();
    await purge.delete();

    expect(await scanner.call(beginScan, lease)).toEqual([]);
    expect((await calls.claim(queued.jobId)).outcome).toBe('finished');
    expect(await tables.rows('job', { status: 'cancelled' })).toHaveLength(2);
    await expect(system.upload()).rejects.toThrow('deleted');

    await purge.finish();
    const claim = await scanner.callOne(claimRoutine, {
      ...late,
      leaseSeconds: 60,
      alone: true,
      hasRoom: true,
    });
    expect(claim.outcome).toBe('finished');
    await expect(system.upload()).rejects.toThrow('deleted');
  });

  test('a purge cannot be cancelled, and goes on after a crash, a retry or another deletion', async () => {
    const { system, tables, calls } = await install();
    const api = await system.as('api');
    const worker = await system.as('purge-worker');
    const { id: workspaceId } = await createWorkspace(api, 'Acme', 'acme');
    await system.upload('x', workspaceId);
    const purge = new PurgeCalls(system, workspaceId);
    const giveUp = (lease) => calls.fail(lease, { retryInMs: null }, 'purge-worker');
    await purge.delete();
    expect((await createWorkspace(api, 'Acme', 'acme')).created).toBe(true);

    const dead = await purge.lease();
    expect(await system.owner.callOne(cancelJob, dead)).toEqual({ outcome: 'must_finish' });
    const blobs = await worker.call(beginPurge, { ...dead, limit: 1 });
    await calls.expire(dead.jobId);
    expect(await worker.callOne(finishPurge, { ...dead, blobs, rowLimit: 9 })).toEqual({
      held: false,
    });
    await giveUp(await calls.lease(dead.jobId, 'purge'));
    await system.owner.call(retryJob, { ...dead, correlationId: randomUUID() });
    await giveUp(await purge.lease());
    expect(await api.callOne(countRemains, { workspaceId })).toEqual({
      documents: 1,
      blobs: 1,
      jobs: 3,
      stalled: true,
    });

    await purge.delete();
    expect(await purge.finish()).toEqual([blobs[0].name]);
    expect(Object.keys(await tables.mentioning(workspaceId))).toEqual(['workspace_tombstone']);
  });

  test('the purge waits for a worker that may be writing a file, and then deletes that file', async () => {
    const { system, tables, calls } = await install({ workers: OUTPUT_WORKERS });
    const { workspaceId, jobId } = await system.upload();
    const outputs = new OutputCalls(system);
    await calls.scan(jobId);
    await outputs.extract('words');
    const worker = await system.as('summary-worker');
    const lease = await outputs.lease('summary');
    const { blobId } = await worker.callOne(outputRoutines.reserveBlob, lease);
    const purge = new PurgeCalls(system, workspaceId);

    await purge.delete();

    await expect(purge.lease()).rejects.toThrow('not_now');
    await tables.update('job', { due_at: LONG_AGO });
    expect(await purge.finish()).toContain(`${workspaceId}/${blobId}`);
  });

  test('the purge also waits for a writer whose claim raced the deletion', async () => {
    const { system, tables, calls } = await install({ workers: OUTPUT_WORKERS });
    const { workspaceId, jobId } = await system.upload();
    const outputs = new OutputCalls(system);
    await calls.scan(jobId);
    await outputs.extract('words');
    const purge = new PurgeCalls(system, workspaceId);
    const purger = await system.as('purge-worker');
    await purge.delete();
    // What a claim sees until the deletion commits.
    await tables.update('workspace', { deleted_at: null }, { id: workspaceId });
    const worker = await system.as('summary-worker');
    const writing = await outputs.lease('summary');
    await tables.update('workspace', { deleted_at: LONG_AGO }, { id: workspaceId });
    const { blobId } = await worker.callOne(outputRoutines.reserveBlob, writing);

    const lease = await purge.lease();
    expect(await purger.call(beginPurge, { ...lease, limit: 9 })).toEqual([]);
    await purger.call(finishPurge, { ...lease, blobs: [], rowLimit: 9 });

    await expect(purge.lease()).rejects.toThrow('not_now');
    await tables.update('job', { due_at: LONG_AGO });
    expect(await purge.finish()).toContain(`${workspaceId}/${blobId}`);
  });

  test("a document's purge gives no right to its workspace", async () => {
    const { system, calls } = await install();
    const api = await system.as('api');
    const worker = await system.as('purge-worker');
    const deletion = { ...(await system.upload()), correlationId: randomUUID() };
    const { jobId } = await api.callOne(deletionRoutines.deleteDocument, deletion);
    const lease = await calls.lease(jobId, 'purge');

    expect(await worker.call(beginPurge, { ...lease, limit: 9 })).toEqual([]);
    expect(await worker.callOne(finishPurge, { ...lease, blobs: [], rowLimit: 9 })).toEqual({
      held: false,
    });
  });

  test('protected orphans go with their workspace, and a blob that comes later is an orphan', async () => {
    const { system, tables } = await install({ grant: ['orphan-deletion'] });
    const workspaceId = await system.createWorkspace();
    const blobId = randomUUID();
    const container = 'mailroom-uploads';
    const name = `${workspaceId}/${blobId}`;
    await system.owner.query(
      `INSERT INTO mailroom.protected_orphan (container, name) VALUES ('${container}', '${name}'), ('${container}', 'other')`,
    );
    const purge = new PurgeCalls(system, workspaceId);

    await purge.delete();

    expect(await purge.finish()).toEqual([name]);
    expect(await tables.rows('protected_orphan')).toMatchObject([{ name: 'other' }]);
    const reconciler = await system.as('reconciler');
    const blob = { container, name, workspaceId, blobId };
    const { classifyBlobs, confirmOrphan } = reconciliationRoutines;
    expect((await reconciler.callOne(classifyBlobs, { container, blobs: [blob] })).state).toBe(
      'orphan',
    );
    expect(await reconciler.callOne(confirmOrphan, blob)).toEqual({ confirmed: true });
  });
});
