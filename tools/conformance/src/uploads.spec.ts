import { randomUUID } from 'node:crypto';
import { PassThrough, Readable } from 'node:stream';
import {
  UploadReservations,
  acceptLinkedUpload,
  acceptUpload,
  documentRoutines,
  sweepRoutines,
  uploadRoutines,
} from '@mailroom/documents';
import { restoreRoutines } from '@mailroom/restore';
import { BLOCK_BYTES, Storage, UPLOADS_CONTAINER } from '@mailroom/storage';
import { LONG_AGO, until } from '@mailroom/testing';
import { offboardingRoutines } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';
import { PurgeCalls } from './purge-calls';
import { placeholderArguments } from './routine-catalog';

const bytes = () => Readable.from([Buffer.from('bytes')]);

eachDialect((install) => {
  async function rig() {
    const { system, tables } = await install();
    const api = await system.as('api');
    const storage = new Storage(system.settings('api'));
    const workspaceId = await system.createWorkspace();
    const request = { workspaceId, name: 'a.txt', correlationId: randomUUID() };
    return {
      system,
      tables,
      api,
      storage,
      workspaceId,
      request,
      purge: new PurgeCalls(system, workspaceId),
      upload: (other = {}, reservations = undefined) =>
        acceptUpload(
          api,
          storage,
          { ...request, documentId: null, content: bytes(), ...other },
          reservations,
        ),
      reserve: async () =>
        (await api.callOne(uploadRoutines.reserve, { workspaceId, count: 1, leaseSeconds: 600 }))
          .blobId,
      ids: async (table) =>
        (await tables.rows(table, { workspace_id: workspaceId })).map(({ id }) => id),
      async stored() {
        const uploads = new Storage(system.settings('reconciler')).container(UPLOADS_CONTAINER);
        const names = [];
        for await (const page of uploads.list({ prefix: workspaceId }))
          names.push(...page.map(({ name }) => name));
        return names;
      },
    };
  }

  test("a workspace's purge names every blob of uploads that raced or were refused", async () => {
    const { api, storage, request, upload, purge, ids, stored } = await rig();
    const link = { ...request, documentId: randomUUID(), externalId: null };
    await Promise.all(
      [1, 2, 3].map(() => acceptLinkedUpload(api, storage, { ...link, content: bytes() })),
    );
    const bodies = [new PassThrough(), new PassThrough()];
    const repeats = bodies.map((content) => upload({ idempotencyKey: 'once', content }));
    await until(async () => (await ids('upload')).length === 2);
    for (const body of bodies) body.end('bytes');
    expect((await Promise.all(repeats)).map(({ outcome }) => outcome).sort()).toEqual([
      'accepted',
      'replayed',
    ]);
    expect(await upload({ documentId: randomUUID() })).toEqual({ outcome: 'not_found' });
    expect([await ids('upload'), (await ids('discarded_blob')).length]).toEqual([[], 4]);

    await purge.delete();

    expect(await stored()).toHaveLength(6);
    expect((await purge.finish()).sort()).toEqual(await stored());
  });

  test('no workspace is purged while an upload holds its lease', async () => {
    const { system, tables, workspaceId, reserve, purge } = await rig();
    const blobId = await reserve();
    const purger = await system.as('purge-worker');
    await purge.delete();
    const makeDue = () => tables.update('job', { due_at: LONG_AGO }, { workspace_id: workspaceId });

    await makeDue();
    const lease = await purge.lease();
    expect(await purger.call(offboardingRoutines.beginPurge, { ...lease, limit: 9 })).toEqual([]);
    await purger.call(offboardingRoutines.finishPurge, { ...lease, blobs: [], rowLimit: 99 });
    expect(await tables.rows('workspace_tombstone')).toEqual([]);

    await tables.update('upload', { lease_until: LONG_AGO });
    await makeDue();
    expect(await purge.finish()).toEqual([`${workspaceId}/${blobId}`]);
  });

  test('an upload whose API died is swept after its lease, and can then not be accepted', async () => {
    const { system, tables, api, workspaceId, reserve, ids } = await rig();
    const blobId = await reserve();
    const live = await reserve();
    await tables.update('upload', { lease_until: LONG_AGO }, { id: blobId });
    const renewal = { workspaceId, blobId, leaseSeconds: 9 };
    expect(await api.callOne(uploadRoutines.renew, renewal)).toEqual({ outcome: 'expired' });

    await (await system.as('dispatcher')).call(sweepRoutines.schedule, {});

    expect([await ids('upload'), await ids('discarded_blob')]).toEqual([[live], [blobId]]);
    expect(await tables.rows('job')).toMatchObject([{ kind: 'purge', status: 'queued' }]);
    const { acceptUpload: accept } = documentRoutines;
    const values = { ...placeholderArguments(accept), workspaceId, blobId, documentId: null };
    expect((await api.callOne(accept, values)).outcome).toBe('expired');
    expect(await ids('document')).toEqual([]);
  });

  test('a slow upload renews its lease, and stops when its workspace is deleted', async () => {
    const { api, tables, upload, purge, ids, stored } = await rig();
    const content = new PassThrough();
    const sending = upload({ content }, new UploadReservations(api, 3));
    await until(async () => (await ids('upload')).length === 1);
    const { lease_until: first } = await tables.row('upload');
    await until(async () => (await tables.row('upload')).lease_until > first);

    await purge.delete();

    expect(await sending).toEqual({ outcome: 'deleted' });
    content.end('late');
    expect([await ids('upload'), await stored()]).toEqual([[], []]);
  });

  test.each([
    [1, 0],
    [BLOCK_BYTES + 1, 1],
  ])('an upload that breaks off after %d bytes leaves %d blobs to sweep', async (size, left) => {
    const { upload, ids } = await rig();
    async function* content() {
      yield* [Buffer.alloc(size - 1), Buffer.alloc(1)];
      throw new Error('cut');
    }
    await expect(upload({ content: content() })).rejects.toThrow('cut');
    expect([await ids('upload'), (await ids('discarded_blob')).length]).toEqual([[], left]);
  });

  test('a busy workspace reserves many rows in a call, and gives back those left over', async () => {
    const { api, workspaceId, ids } = await rig();
    const reservations = new UploadReservations(api);
    const call = jest.spyOn(api, 'call');

    const taken = await Promise.all(
      Array.from({ length: 100 }, () => reservations.take(workspaceId)),
    );

    expect(call).toHaveBeenCalledTimes(3);
    await until(async () => (await ids('upload')).length === 100);
    expect((await ids('upload')).sort()).toEqual(taken.map(({ blobId }) => blobId).sort());
  });

  test('a restore sweeps no upload that was under way, since it may have been accepted', async () => {
    const { system, tables, reserve, ids } = await rig();
    await reserve();
    await tables.update('upload', { lease_until: LONG_AGO });

    await system.owner.call(restoreRoutines.settle, {});
    await (await system.as('dispatcher')).call(sweepRoutines.schedule, {});

    expect(await ids('discarded_blob')).toEqual([]);
  });
});
