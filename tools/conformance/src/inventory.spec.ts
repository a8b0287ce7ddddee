import { randomUUID } from 'node:crypto';
import { BlobServiceClient } from '@azure/storage-blob';
import { certifyDatabase, certifyStorage } from '@mailroom/capability';
import { deletionRoutines } from '@mailroom/documents';
import { withCapabilities } from '@mailroom/manifest';
import { reconciliationRoutines as routines } from '@mailroom/reconciliation';
import { Storage } from '@mailroom/storage';
import { LONG_AGO, RecordedLog } from '@mailroom/testing';
import { eachDialect } from './each-dialect';
import { POLICY, codes, reconcileAs } from './reconciling';
import { placeholderArguments } from './routine-catalog';

const UPLOADS = 'mailroom-uploads';
const NO_GRACE = { policy: { ...POLICY, orphanGraceSeconds: 0 } };
const DELETING = { ...NO_GRACE, capabilities: ['orphan-deletion'] };

eachDialect((install) => {
  async function withBlobs(options = {}) {
    const installed = await install(options);
    const { system } = installed;
    const account = BlobServiceClient.fromConnectionString(system.azurite.connectionString);
    const container = account.getContainerClient(UPLOADS);
    for await (const { name } of container.listBlobsFlat()) await container.deleteBlob(name);
    const upload = await system.upload();
    const write = async (name = `${upload.workspaceId}/${randomUUID()}`, into = UPLOADS) => {
      const blob = account.getContainerClient(into).getBlockBlobClient(name);
      await blob.upload('x', 1);
      return blob;
    };
    const protect = ({ name }) =>
      system.owner.query(
        `INSERT INTO mailroom.protected_orphan (container, name) VALUES ('${UPLOADS}', '${name}')`,
      );
    return { ...installed, upload, write, protect };
  }

  /** The reconciler's real connection, with something happening just before one routine. */
  async function before(system, routine, happen) {
    const database = await system.as('reconciler');
    const racing = Object.create(database);
    racing.call = async (called, values) => {
      if (called === routine) await happen(values);
      return database.call(called, values);
    };
    return racing;
  }

  test('a missing blob is found among many, unless its document is being purged', async () => {
    const { system, upload } = await withBlobs();
    for (let count = 0; count < 8; count++)
      await system.upload('x', await system.createWorkspace());
    const blob = await system.blobOf(upload);
    await blob.delete();

    expect((await reconcileAs(system, NO_GRACE)).findings).toMatchObject([
      {
        code: 'blob_missing',
        count: 1,
        samples: [{ name: blob.name, documentId: upload.documentId }],
      },
    ]);

    await system.owner.call(deletionRoutines.deleteDocument, {
      ...upload,
      correlationId: randomUUID(),
    });
    expect(await codes(system, NO_GRACE)).toEqual([]);
  });

  test('only an old, unprotected orphan of a known workspace is deleted, and only when asked', async () => {
    const { system, upload, write, protect } = await withBlobs({ grant: ['orphan-deletion'] });
    const orphan = await write();
    const kept = await write();
    const foreign = [await write('Notes’ é.txt'), await write(`${randomUUID()}/${randomUUID()}`)];
    await protect(kept);

    expect(await reconcileAs(system, { ...DELETING, policy: POLICY })).toMatchObject({
      healthy: true,
      containers: [{ blobs: 5, inGrace: 4, deleted: 0 }],
    });
    expect((await codes(system, NO_GRACE)).sort()).toEqual(['orphan_blobs', 'unrecognized_blobs']);
    expect(await reconcileAs(system, DELETING)).toMatchObject({
      findings: [{ code: 'unrecognized_blobs', count: 2 }],
      containers: [{ shielded: 1, deleted: 1 }],
    });

    const blobs = [orphan, kept, ...foreign, await system.blobOf(upload)];
    expect(await Promise.all(blobs.map((blob) => blob.exists()))).toEqual([
      false,
      true,
      true,
      true,
      true,
    ]);
  });

  test('a blob that is referenced, protected or rewritten after its listing survives', async () => {
    const { system, upload, write, protect } = await withBlobs({ grant: ['orphan-deletion'] });
    const blobs = [await write(), await write(), await write()];
    const races = [
      (blobId) =>
        system.owner.transaction(async (query) => {
          await query(system.server.setContext('background', 'on'));
          await query(`INSERT INTO mailroom.blob (id, workspace_id, document_id, size, sha256, content_type)
            VALUES ('${blobId}', '${upload.workspaceId}', '${upload.documentId}', 1, '', '')`);
        }),
      () => protect(blobs[1]),
      () => blobs[2].upload('new', 3),
    ];
    const database = await before(system, routines.confirmOrphan, ({ blobId }) =>
      races[blobs.findIndex(({ name }) => name.endsWith(blobId))](blobId),
    );

    expect(await reconcileAs(system, { ...DELETING, database })).toMatchObject({
      errors: [],
      containers: [{ deleted: 0 }],
    });
    expect(await Promise.all(blobs.map((blob) => blob.exists()))).toEqual([true, true, true]);
  });

  test("a new worker's container is listed and purged with no edit to another manifest", async () => {
    const writer = { app: 'thumbnail-worker', containers: { thumbnails: ['write'] } };
    const { system, write } = await withBlobs({ workers: [writer] });
    const { name } = await write(undefined, 'mailroom-thumbnails');

    expect((await reconcileAs(system, NO_GRACE)).findings).toMatchObject([
      { code: 'orphan_blobs', samples: [{ container: 'mailroom-thumbnails', name }] },
    ]);
    const purger = system.settings('purge-worker');
    await certifyStorage(system.manifest('purge-worker'), [], purger, new RecordedLog());
    expect(await new Storage(purger).container('mailroom-thumbnails').delete(name)).toBe(true);
  });

  test('storage that cannot be used does not block repair', async () => {
    const { system, calls } = await withBlobs({ grant: ['repair'] });
    await calls.dispatch();
    await system.tables.update('outbox', { dispatched_at: LONG_AGO });
    const storage = new Storage(system.settings('api'));

    const report = await reconcileAs(system, { storage, capabilities: ['repair'] });

    expect(report).toMatchObject({ healthy: false, redispatched: 1 });
    expect(report.errors.map(({ step }) => step)).toContain(`inventory of ${UPLOADS}`);
  });

  test('each capability gives its own routine, is kept, and can be revoked', async () => {
    const { system } = await install();
    const OPENS = {
      repair: routines.redispatchJobs,
      retention: routines.pruneJobs,
      'orphan-deletion': routines.confirmOrphan,
    };
    const certify = async (granted) => {
      const manifest = withCapabilities(system.manifest('reconciler'), granted);
      await certifyDatabase(await system.as('reconciler'), manifest);
      await certifyStorage(
        manifest,
        ['purge', 'scan'],
        system.settings('reconciler'),
        new RecordedLog(),
      );
    };

    for (const capability of Object.keys(OPENS)) {
      await expect(certify([capability])).rejects.toThrow('which it needs');
      await system.provision({ grant: [capability] });
      await system.provision({ rotate: true });

      const database = await system.as('reconciler');
      for (const [name, routine] of Object.entries(OPENS)) {
        const answer = await database
          .call(routine, placeholderArguments(routine))
          .then(() => 'ran', String);
        expect(answer).toMatch(name === capability ? 'ran' : /permission.* denied/i);
      }
      await certify([capability]);
      await expect(certify([])).rejects.toThrow('which it must not');
      await system.provision({ revoke: [capability] });
    }
    await certify([]);
    await expect(system.provision({ grant: ['all'] })).rejects.toThrow('No app has the capability');
  });
});
