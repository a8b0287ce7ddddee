import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import {
  acceptUpload,
  deletionRoutines,
  keepDeletingExpired,
  keepSchedulingSweeps,
} from '@mailroom/documents';
import { Dispatcher } from '@mailroom/outbox';
import { Storage, UPLOADS_CONTAINER } from '@mailroom/storage';
import { FaultProxy, LONG_AGO, until, useSystems } from '@mailroom/testing';
import { startWorker } from '@mailroom/worker';
import { PurgeWorkerModule } from './purge-worker.module';

const systems = useSystems();

async function deleted(system) {
  const upload = await system.upload();
  const blob = await system.blobOf(upload);
  const { jobId } = await (
    await system.as('api')
  ).callOne(deletionRoutines.deleteDocument, { ...upload, correlationId: randomUUID() });
  const purge = () => system.tables.row('job', { id: jobId });
  return { ...upload, blob, purge };
}

async function run(system, settings) {
  const stopping = new AbortController();
  const context = await system.context('dispatcher');
  const dispatching = Promise.all([
    new Dispatcher(context).run(stopping.signal),
    keepDeletingExpired(context.database, context.log, stopping.signal),
    keepSchedulingSweeps(context.database, context.log, stopping.signal),
  ]);
  system.onClose(() => (stopping.abort(), dispatching));
  system.onClose(
    await startWorker(await system.context('purge-worker', settings), PurgeWorkerModule),
  );
}

test("a deleted document's blob goes, whether or not it is still there, and no other", async () => {
  const system = await systems.install();
  const gone = await deleted(system);
  const goneAlready = await deleted(system);
  const kept = await system.upload();
  await goneAlready.blob.delete();

  await run(system);

  for (const { purge } of [gone, goneAlready]) {
    await until(async () => (await purge()).status === 'succeeded');
  }
  expect(await gone.blob.exists()).toBe(false);
  expect(await (await system.blobOf(kept)).exists()).toBe(true);
  expect(await system.tables.rows('blob')).toMatchObject([{ document_id: kept.documentId }]);
});

test("an expired document's blob goes, unless the document is held", async () => {
  const system = await systems.install();
  const expired = await system.upload();
  const held = await system.upload();
  const blob = await system.blobOf(expired);
  await system.tables.update('document', { hold: 'own' }, { id: held.documentId });
  await system.tables.update('document', { own_expires_at: LONG_AGO });

  await run(system);

  await until(async () => (await system.tables.rows('blob')).length === 1);
  expect(await blob.exists()).toBe(false);
  expect(await (await system.blobOf(held)).exists()).toBe(true);
});

test("a refused upload's blob is swept, and an accepted one's stays", async () => {
  const system = await systems.install();
  const { workspaceId } = await system.upload();
  await acceptUpload(await system.as('api'), new Storage(system.settings('api')), {
    workspaceId,
    documentId: randomUUID(),
    name: null,
    correlationId: randomUUID(),
    content: Readable.from([Buffer.from('refused')]),
  });
  const uploads = new Storage(system.settings('reconciler')).container(UPLOADS_CONTAINER);
  async function stored() {
    const names = [];
    for await (const page of uploads.list({ prefix: workspaceId }))
      names.push(...page.map(({ name }) => name));
    return names;
  }
  expect(await stored()).toHaveLength(2);

  await run(system);

  await until(async () => (await system.tables.rows('discarded_blob')).length === 0);
  expect(await stored()).toEqual([`${workspaceId}/${(await system.tables.row('blob')).id}`]);
});

test('the rows stay while storage will not delete, and the purge finishes when it does', async () => {
  const system = await systems.install();
  const { blob, purge } = await deleted(system);
  const proxy = await FaultProxy.to(system.azurite.blobPort);
  system.onClose(() => proxy.close());
  proxy.intercept((chunk) => (chunk.includes('DELETE ') ? 'cut' : 'pass'));
  const BLOB_UPLOADS_URL = proxy.reroute(system.credentials['purge-worker'].BLOB_UPLOADS_URL);

  await run(system, { BLOB_UPLOADS_URL, JOB_BACKOFF_SECONDS: '1' });

  await until(async () => (await purge()).last_error_category === 'storage_unavailable');
  expect(await system.tables.rows('blob')).toHaveLength(1);
  proxy.release();
  await until(async () => (await purge()).status === 'succeeded');
  expect(await blob.exists()).toBe(false);
});
