import { randomUUID } from 'node:crypto';
import { BlobServiceClient } from '@azure/storage-blob';
import { Dispatcher } from '@mailroom/outbox';
import {
  LONG_AGO,
  REPORT_WORKER,
  asWorker,
  giveVerdict,
  requestReport,
  until,
  useSystems,
} from '@mailroom/testing';
import { startWorker } from '@mailroom/worker';
import { offboardingRoutines } from '@mailroom/workspaces';
import { PurgeWorkerModule } from './purge-worker.module';

const systems = useSystems();
const FILE_WORKER = {
  app: 'copy-worker',
  roles: ['mailroom_content_worker'],
  containers: { copy: ['write'] },
  kinds: [{ kind: 'copy', output: 'file' }],
};

function insert(system, table, rows) {
  const values = rows.map((row) => `('${Object.values(row).join("', '")}')`).join();
  return system.owner.transaction(async (query) => {
    await query(system.server.setContext('background', 'on'));
    await query(`INSERT INTO mailroom.${table} (${Object.keys(rows[0]).join()}) VALUES ${values}`);
  });
}

/** Documents that wait for their scans, by one insert a table. */
async function plantDocuments(system, workspace_id, length) {
  const ids = Array.from({ length }, () => randomUUID());
  const plant = (table, row) =>
    insert(
      system,
      table,
      ids.map((id) => ({ id, workspace_id, ...row(id) })),
    );
  const scan = { kind: 'scan', event_type: 'document_version.uploaded' };
  await plant('document', () => ({ name: 'Planted', fields: '{}' }));
  await plant('blob', (id) => ({
    document_id: id,
    size: 1,
    sha256: 'ab',
    content_type: 'text/plain',
  }));
  await plant('document_version', (id) => ({
    document_id: id,
    number: 1,
    origin: 'upload',
    blob_id: id,
    job_id: id,
  }));
  await plant('job', (id) => ({
    ...scan,
    document_id: id,
    version_id: id,
    event_id: id,
    correlation_id: id,
    max_attempts: 2,
  }));
}

/** A scanned document with a file output and a report, and a scan that is running. */
async function plantWork(system, workspace_id) {
  const upload = await system.upload('clean', workspace_id);
  await giveVerdict(system, upload);
  const {
    jobId: report_id,
    decision,
    documentId: document_id,
  } = await requestReport(system, upload);
  const file = { id: randomUUID(), workspace_id, document_id, size: 1, sha256: 'ab', etag: '"1"' };
  await insert(system, 'output_blob', [
    { ...file, container: 'mailroom-copy', content_type: 'text/plain' },
  ]);
  const unfinished = { id: randomUUID(), workspace_id, size: 9, is_deferred: false };
  await insert(system, 'resumable_upload', [{ ...unfinished, expires_at: '2999-01-01' }]);
  const names = { staging_id: randomUUID(), artifact_id: randomUUID() };
  await insert(system, 'report_execution', [
    { ...file, ...names, report_id, decision_id: decision.id, attempt: 1 },
  ]);
  await asWorker(
    system,
    'scan',
    (await system.upload('running', workspace_id)).jobId,
    async () => {},
  );
}

test('of 250 documents, reports and running jobs only a tombstone is left, and others are unchanged', async () => {
  const system = await systems.install({ workers: [FILE_WORKER, REPORT_WORKER], maxAttempts: 2 });
  const account = BlobServiceClient.fromConnectionString(system.azurite.connectionString);
  const { tables } = system;
  const leaving = await system.createWorkspace();
  const staying = await system.createWorkspace();
  for (const workspaceId of [leaving, staying]) await plantWork(system, workspaceId);
  // More batches than the job has attempts.
  await plantDocuments(system, leaving, 248);
  const unwritten = (await tables.rows('stored_blob')).filter(
    ({ sha256 }) => sha256?.length !== 64,
  );
  while (unwritten.length > 0) {
    await Promise.all(
      unwritten
        .splice(0, 16)
        .map(({ container, workspace_id, blob_id }) =>
          account
            .getContainerClient(container)
            .uploadBlockBlob(`${workspace_id}/${blob_id}`, 'x', 1),
        ),
    );
  }
  const blobs = async (prefix) => {
    const names = [];
    for await (const { name: container } of account.listContainers()) {
      for await (const { name } of account
        .getContainerClient(container)
        .listBlobsFlat({ prefix })) {
        names.push(`${container}/${name}`);
      }
    }
    return names;
  };
  // The dispatcher moves every workspace's wake-ups and trail along.
  const theirs = async () => ({
    ...(await tables.mentioning(staying)),
    event: (await tables.rows('event', { workspace_id: staying }))
      .filter(({ action }) => action !== 'job.dispatched')
      .map((event) => ({ ...event, trail_position: null })),
    outbox: [],
    dispatch_turn: [],
    blobs: await blobs(staying),
  });
  const before = await theirs();
  expect([(await blobs(leaving)).length, before.blobs.length]).toEqual([254, 6]);

  await (
    await system.as('api')
  ).call(offboardingRoutines.delete, { workspaceId: leaving, correlationId: randomUUID() });
  // The first worker dies with its batch begun.
  const { id: jobId } = await tables.row('job', { kind: 'purge' });
  await asWorker(system, 'purge', jobId, (lease) =>
    lease.callForRows(offboardingRoutines.beginPurge, { limit: 100 }),
  );
  await tables.update('job', { lease_until: LONG_AGO }, { id: jobId });
  const stopping = new AbortController();
  const dispatching = new Dispatcher(await system.context('dispatcher')).run(stopping.signal);
  system.onClose(() => (stopping.abort(), dispatching));
  system.onClose(await startWorker(await system.context('purge-worker'), PurgeWorkerModule));
  await until(async () => (await tables.rows('workspace_tombstone')).length > 0);

  expect(Object.keys(await tables.mentioning(leaving))).toEqual(['workspace_tombstone']);
  expect(await blobs(leaving)).toEqual([]);
  expect(await theirs()).toEqual(before);
  expect(await system.peek('mailroom-purge-poison')).toEqual([]);
});
