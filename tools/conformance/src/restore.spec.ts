import { randomUUID } from 'node:crypto';
import { beginEffect } from '@mailroom/job-truth';
import { checkBlobs, restoreRoutines } from '@mailroom/restore';
import { beginScan } from '@mailroom/scanning';
import { Storage } from '@mailroom/storage';
import { DELIVERY_WORKER, LONG_AGO, plantWebhook } from '@mailroom/testing';
import { eachDialect } from './each-dialect';

const { settle, renewEtag, protect, listProtected, unprotect } = restoreRoutines;

eachDialect((install) => {
  describe('after a restore', () => {
    test('open work is sent again at once, and no old token or begun effect runs', async () => {
      const { system, tables, calls } = await install();
      const jobs = [];
      for (let count = 0; count < 5; count++) jobs.push((await system.upload()).jobId);
      const [sent, running, begun, backingOff, finished] = jobs;
      const scanner = await system.as('scan-worker');
      await calls.dispatch();
      const lease = await calls.lease(running);
      await scanner.call(beginEffect, await calls.lease(begun));
      await calls.fail(await calls.lease(backingOff), { retryInMs: 3_600_000 });
      await calls.scan(finished);

      expect(await system.owner.call(settle, {})).toEqual([
        { change: 'deliveries_held', total: 0 },
        { change: 'grants_ended', total: 0 },
        { change: 'kinds_paused', total: 0 },
        { change: 'leases_ended', total: 2 },
        { change: 'jobs_woken_again', total: 1 },
      ]);

      expect(await scanner.call(beginScan, lease)).toEqual([]);
      const woken = (await calls.dispatch()).map(({ jobId }) => jobId);
      expect(woken.sort()).toEqual([sent, running, begun].sort());
      expect((await calls.claim(begun)).outcome).toBe('given_up');
      await calls.scan(running);
      expect(await tables.row('job', { id: running })).toMatchObject({
        status: 'succeeded',
        attempts: 2,
      });
      expect(
        await tables.rows('event', { job_id: running, action: 'job.attempt_failed' }),
      ).toMatchObject([{ attempt: 1, code: 'lease_expired' }]);
    });

    test('deliveries are paused only if open work could send one twice to a receiver that minds', async () => {
      const { system, tables } = await install({ workers: [DELIVERY_WORKER] });
      const stateAfterSettling = async () => {
        await system.owner.call(settle, {});
        return (await tables.row('job_kind', { kind: 'delivery' })).state;
      };
      const { workspaceId } = await system.upload();
      await plantWebhook(system, workspaceId, { idempotent: true });
      await plantWebhook(system, await system.createWorkspace(), { idempotent: false });
      expect(await stateAfterSettling()).toBe('enabled');

      await plantWebhook(system, workspaceId, { idempotent: false });

      expect(await stateAfterSettling()).toBe('paused');
    });

    test('an ETag is renewed only for scanned bytes that hash as they did', async () => {
      const { system, tables, calls } = await install();
      const uploads = [];
      for (let count = 0; count < 5; count++) uploads.push(await system.upload('bytes'));
      const [copied, altered, lost, deleted, unscanned] = uploads;
      for (const { jobId } of [copied, altered, lost]) await calls.scan(jobId);
      await (await system.blobOf(altered)).upload('BYTES', 5);
      for (const upload of [lost, deleted]) await (await system.blobOf(upload)).delete();
      await tables.update('document', { deleted_at: LONG_AGO }, { id: deleted.documentId });
      const rowOf = ({ documentId }) => tables.row('blob', { document_id: documentId });
      const storage = new Storage(system.settings('api'));

      const report = await checkBlobs(system.owner, storage, { batchSize: 3 });
      const forged = await system.owner.callOne(renewEtag, {
        workspaceId: altered.workspaceId,
        blobId: (await rowOf(altered)).id,
        sha256: '0'.repeat(64),
        etag: '"0x2"',
      });

      expect(report).toMatchObject({
        checked: 4,
        renewed: 1,
        missing: [{ documentId: lost.documentId }],
        different: [{ documentId: altered.documentId }],
      });
      expect(forged).toEqual({ renewed: false });
      const { etag } = await (await system.blobOf(copied)).getProperties();
      expect((await rowOf(copied)).scanned_etag).toBe(etag);
      expect((await rowOf(altered)).scanned_etag).toBe('"0x1"');
      expect((await rowOf(unscanned)).scanned_etag).toBeNull();
      expect((await checkBlobs(system.owner, storage)).renewed).toBe(0);

      await (await system.blobOf(copied)).setAccessTier('Archive');
      expect(await checkBlobs(system.owner, storage)).toMatchObject({
        renewed: 0,
        missing: [{ documentId: lost.documentId }],
        archived: [{ documentId: copied.documentId }],
      });
    });

    test('a blob that no row names is protected until the operator gives it up', async () => {
      const { system, tables } = await install();
      const { workspaceId, documentId } = await system.upload();
      const { id } = await tables.row('blob', { document_id: documentId });
      const blobs = [
        { name: 'known', workspaceId, blobId: id },
        { name: 'newer', workspaceId, blobId: randomUUID() },
        { name: 'other-workspace', workspaceId: randomUUID(), blobId: id },
      ];
      const container = 'mailroom-uploads';
      const { owner } = system;

      await owner.call(protect, { container, blobs });
      expect(await owner.call(protect, { container, blobs })).toHaveLength(2);
      expect(await owner.callOne(unprotect, { container, name: 'newer' })).toEqual({ lifted: 1 });
      expect(await owner.call(listProtected, {})).toMatchObject([{ name: 'other-workspace' }]);
      await owner.call(unprotect, { container: null, name: null });
      expect(await owner.call(listProtected, {})).toEqual([]);
    });
  });
});
