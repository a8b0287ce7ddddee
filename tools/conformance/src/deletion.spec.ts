import { randomUUID } from 'node:crypto';
import { deletionRoutines, documentRoutines, findDocument } from '@mailroom/documents';
import { cancelJob, completeJob, retryJob } from '@mailroom/job-truth';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { WORD_COUNT_WORKER } from '@mailroom/testing';
import { openCleanContent } from '@mailroom/worker';
import { eachDialect } from './each-dialect';
import { VERDICT } from './routine-calls';
import { placeholderArguments } from './routine-catalog';

const { deleteDocument, beginPurge, finishPurge } = deletionRoutines;
const OUTPUT = { body: '"a secret"', skipReason: null, skipDetail: null, handlerRevision: 1 };

eachDialect((install) => {
  async function installed() {
    const { system, tables, calls } = await install({ workers: [WORD_COUNT_WORKER] });
    const api = await system.as('api');
    const ask = (routine, values) => api.call(routine, { correlationId: randomUUID(), ...values });
    const remove = async (upload) => (await ask(deleteDocument, upload))[0]?.jobId;
    const outcome = async (routine, values) => (await ask(routine, values))[0].outcome;
    return { system, tables, calls, api, ask, remove, outcome };
  }

  describe('deleting a document', () => {
    test('hides it at once, voids the token of a running scan, and makes one purge job', async () => {
      const { system, tables, calls, api, remove } = await installed();
      const upload = await system.upload();
      const scanner = await system.as('scan-worker');
      const lease = await calls.lease(upload.jobId);
      await scanner.call(beginScan, lease);

      const purges = await Promise.all([remove(upload), remove(upload)]);

      expect(await findDocument(api, { ...upload, id: upload.documentId })).toBeUndefined();
      expect(await scanner.call(recordVerdict, { ...lease, ...VERDICT })).toMatchObject([
        { held: false },
      ]);
      expect(await tables.row('job', { id: upload.jobId })).toMatchObject({ status: 'cancelled' });
      expect(await tables.rows('job', { status: 'queued' })).toMatchObject(
        purges.filter(Boolean).map((id) => ({ id, kind: 'purge' })),
      );
      expect(purges.filter(Boolean)).toHaveLength(1);
    });

    test('lets nothing be added to it, and frees its idempotency key', async () => {
      const { system, tables, calls, remove, outcome } = await installed();
      const upload = await system.upload();
      const worker = await system.as('word-count-worker');
      await calls.scan(upload.jobId);
      const { id } = await tables.row('job', { kind: 'word-count' });
      const lease = await calls.lease(id, 'word-count');

      await remove(upload);

      expect(await worker.call(openCleanContent, lease)).toEqual([]);
      expect(await worker.call(completeJob, { ...lease, ...OUTPUT })).toEqual([{ held: false }]);
      for (const routine of [documentRoutines.acceptUpload, documentRoutines.rescan]) {
        const values = { ...placeholderArguments(routine), ...upload, keyHash: null };
        expect(await outcome(routine, values)).toBe('not_found');
      }
      expect(await outcome(retryJob, lease)).toBe('document_deleted');
      expect(await tables.rows('idempotency_key')).toEqual([]);
    });

    test('cannot be done from another workspace', async () => {
      const { system, tables, remove } = await installed();
      const upload = await system.upload();

      expect(
        await remove({ ...upload, workspaceId: await system.createWorkspace() }),
      ).toBeUndefined();
      expect((await tables.row('document', {})).deleted_at).toBeNull();
    });
  });

  describe('a purge', () => {
    test('leaves only ids and times in every table, and other documents whole', async () => {
      const { system, tables, calls, remove } = await installed();
      const upload = await system.upload();
      const other = await system.upload();
      const { documentId } = upload;
      await tables.update('document', { external_id: 'a secret', fields: '{"a":"secret"}' });
      await calls.scan(upload.jobId);
      const counting = await calls.lease(
        (await tables.row('job', { kind: 'word-count' })).id,
        'word-count',
      );
      await (await system.as('word-count-worker')).call(completeJob, { ...counting, ...OUTPUT });
      await tables.update('job', { last_error_detail: 'a secret' });
      const { id: blobId } = await tables.row('blob', { document_id: documentId });
      const before = await tables.mentioning(other.documentId);

      const lease = await calls.lease(await remove(upload), 'purge');
      const purger = await system.as('purge-worker');
      expect(await purger.call(beginPurge, lease)).toEqual([
        { container: 'mailroom-uploads', blobId },
      ]);
      expect(await purger.call(finishPurge, lease)).toEqual([{ held: true }]);

      const left = await tables.mentioning(documentId);
      expect(Object.keys(left).sort()).toEqual(['document', 'event', 'job']);
      expect(JSON.stringify(left)).not.toMatch(/secret|test file/);
      expect(await tables.mentioning(other.documentId)).toEqual(before);
      expect((await calls.claim(upload.jobId)).outcome).toBe('finished');
    });

    test('names no blob and erases nothing without its lease, or for a live document', async () => {
      const { system, tables, calls, remove } = await installed();
      const purger = await system.as('purge-worker');
      const lease = await calls.lease(await remove(await system.upload()), 'purge');
      const attempt = async (key) => [
        await purger.call(beginPurge, key),
        await purger.call(finishPurge, key),
      ];

      expect(await attempt({ ...lease, token: randomUUID() })).toEqual([[], [{ held: false }]]);
      await tables.update('document', { deleted_at: null });
      expect(await attempt(lease)).toEqual([[], [{ held: false }]]);
      expect(await tables.rows('blob')).toHaveLength(1);
    });

    test('cannot be cancelled or dismissed, and can be retried', async () => {
      const { system, calls, remove, outcome } = await installed();
      const lease = await calls.lease(await remove(await system.upload()), 'purge');
      expect(await outcome(cancelJob, lease)).toBe('must_finish');

      await calls.fail(lease, { retryInMs: null }, 'purge-worker');

      expect(await outcome(cancelJob, lease)).toBe('must_finish');
      expect(await outcome(retryJob, lease)).toBe('retried');
    });
  });
});
