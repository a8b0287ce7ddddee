import { randomUUID } from 'node:crypto';
import { findDocument, passGate, requestRescan } from '@mailroom/documents';
import { completeJob } from '@mailroom/job-truth';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { LONG_AGO, WORD_COUNT_WORKER } from '@mailroom/testing';
import { openCleanContent } from '@mailroom/worker';
import { eachDialect } from './each-dialect';
import { VERDICT } from './routine-calls';

const ALARM_WORKER = {
  app: 'alarm-worker',
  roles: ['mailroom_content_worker'],
  kinds: [{ kind: 'alarm', subscribesTo: ['document_version.blocked'] }],
};
const SUBSCRIBERS = { workers: [WORD_COUNT_WORKER, ALARM_WORKER] };

const keyOf = ({ workspaceId, documentId }) => ({ workspaceId, id: documentId });
const gateOf = async (system, upload, number?) =>
  passGate(await system.as('api'), keyOf(upload), number);
const rescan = async (system, upload) =>
  requestRescan(await system.as('api'), keyOf(upload), {
    idempotencyKey: undefined,
    correlationId: randomUUID(),
  });
const subscribersWoken = async (tables) =>
  (await tables.rows('job')).map(({ kind }) => kind).filter((kind) => kind !== 'scan');

eachDialect((install) => {
  describe('verdicts', () => {
    test('a verdict is written once, whoever tries again', async () => {
      const { system, tables, calls } = await install();
      const { jobId } = await system.upload();
      const lease = await calls.scan(jobId, 'malicious');

      const again = await (
        await system.as('scan-worker')
      ).callOne(recordVerdict, { ...lease, ...VERDICT });

      expect(again).toMatchObject({ held: false });
      await expect(
        tables.update('document_version', { security_status: 'clean', reason: null }),
      ).rejects.toThrow('written once');
      expect((await tables.row('document_version', { job_id: jobId })).security_status).toBe(
        'malicious',
      );
    });

    test('a version that was never opened for scanning cannot be called clean', async () => {
      const { system, tables, calls } = await install(SUBSCRIBERS);
      const { jobId } = await system.upload();
      const lease = await calls.lease(jobId);

      const worker = await system.as('scan-worker');
      await expect(worker.call(recordVerdict, { ...lease, ...VERDICT })).rejects.toThrow(
        'pending to scanning',
      );

      expect((await tables.row('job', { id: jobId })).status).toBe('running');
      expect(await subscribersWoken(tables)).toEqual([]);
    });

    test('a rescan of an abandoned scan resolves its alert and rewrites nothing', async () => {
      const { system, tables, calls } = await install();
      const upload = await system.upload();
      await calls.fail(await calls.lease(upload.jobId), { retryInMs: null });

      const { jobId } = await rescan(system, upload);

      expect(await tables.row('job', { id: jobId })).toMatchObject({
        retry_of: upload.jobId,
        attempts: 0,
      });
      expect(await tables.row('job', { id: upload.jobId })).toMatchObject({
        status: 'needs_attention',
        resolved_at: expect.anything(),
      });
      expect((await tables.row('document_version', { job_id: upload.jobId })).security_status).toBe(
        'failed',
      );
    });
  });

  describe('the content gate', () => {
    test('opens for a clean version only, and shows no blob before that', async () => {
      const { system, tables, calls } = await install();
      const clean = await system.upload();
      const unscannable = await system.upload();
      expect(await gateOf(system, clean)).toEqual({ outcome: 'pending' });

      await calls.scan(clean.jobId);
      await calls.scan(unscannable.jobId, 'unscannable');

      expect(await gateOf(system, clean)).toMatchObject({
        outcome: 'open',
        version: { etag: VERDICT.etag },
      });
      expect(await gateOf(system, unscannable)).toEqual({
        outcome: 'blocked',
        reason: 'encrypted',
      });
      expect(await tables.row('gated_version', { job_id: unscannable.jobId })).toMatchObject({
        blob_id: null,
        etag: null,
      });

      await tables.update('document', { deleted_at: LONG_AGO });
      expect(await gateOf(system, clean)).toEqual({ outcome: 'not_found' });
    });

    test('closes every version on a blob once any scan finds malware in it', async () => {
      const { system, tables, calls } = await install(SUBSCRIBERS);
      const upload = await system.upload();
      await calls.scan(upload.jobId);
      const second = await rescan(system, upload);
      const third = await rescan(system, upload);

      await calls.scan(second.jobId, 'malicious');
      await calls.scan(third.jobId, 'clean');

      for (const number of [1, 2, 3]) {
        expect(await gateOf(system, upload, number)).toEqual({
          outcome: 'blocked',
          reason: 'malware_found',
        });
      }
      expect(
        (await findDocument(await system.as('api'), keyOf(upload))).latestCleanVersion,
      ).toBeNull();
      expect(await rescan(system, upload)).toEqual({ outcome: 'found_malicious' });
      expect((await subscribersWoken(tables)).sort()).toEqual(['alarm', 'alarm', 'word-count']);

      const lease = await calls.lease(
        (await tables.row('job', { kind: 'word-count' })).id,
        'word-count',
      );
      const content = await (await system.as('word-count-worker')).call(openCleanContent, lease);
      expect(content).toMatchObject([{ blobId: null, etag: null }]);
    });
  });

  describe('facts', () => {
    test("a subscriber's job carries the subject and the correlation id, and ends with one output", async () => {
      const { system, tables, calls } = await install(SUBSCRIBERS);
      const { jobId } = await system.upload();
      await calls.scan(jobId);
      const { correlation_id, version_id } = await tables.row('job', { id: jobId });
      const job = await tables.row('job', { kind: 'word-count' });
      expect(job).toMatchObject({
        correlation_id,
        version_id,
        event_type: 'document_version.clean',
      });
      expect(await calls.dispatch()).toMatchObject([
        { jobId: job.id, queue: 'mailroom-word-count' },
      ]);

      const worker = await system.as('word-count-worker');
      const lease = await calls.lease(job.id, 'word-count');
      const complete = (body) =>
        worker.callOne(completeJob, {
          ...lease,
          body,
          skipReason: null,
          skipDetail: null,
          handlerRevision: 1,
        });
      expect(await worker.call(openCleanContent, lease)).toEqual([
        {
          blobId: (await tables.row('blob', {})).id,
          etag: VERDICT.etag,
          contentType: expect.stringMatching(/^text\/plain/),
          size: 13,
        },
      ]);
      expect(await complete('{"words":3}')).toEqual({ held: true });
      expect(await complete('{"words":4}')).toEqual({ held: false });

      expect(await worker.call(openCleanContent, lease)).toEqual([]);
      expect(await tables.rows('job_output')).toMatchObject([
        { kind: 'word-count', body: '{"words":3}' },
      ]);
    });

    test('every ending but clean publishes blocked, an abandoned scan too', async () => {
      const { system, tables, calls } = await install(SUBSCRIBERS);

      await calls.scan((await system.upload()).jobId, 'malicious');
      await calls.scan((await system.upload()).jobId, 'unscannable');
      await calls.fail(await calls.lease((await system.upload()).jobId), { retryInMs: null });

      expect(await subscribersWoken(tables)).toEqual(['alarm', 'alarm', 'alarm']);
    });

    test.each([
      ['paused', ['word-count']],
      ['disabled', []],
    ])('a %s subscriber collects %j', async (state, expected) => {
      const { system, tables, calls } = await install(SUBSCRIBERS);
      await tables.update('job_kind', { state }, { kind: 'word-count' });

      await calls.scan((await system.upload()).jobId);

      expect(await subscribersWoken(tables)).toEqual(expected);
    });

    test("a subscriber's lease is no way to unscanned bytes or a verdict", async () => {
      const scanningSubscriber = { ...ALARM_WORKER, roles: ['mailroom_scanner'] };
      const { system, tables, calls } = await install({ workers: [scanningSubscriber] });
      await calls.scan((await system.upload()).jobId, 'malicious');
      const lease = await calls.lease((await tables.row('job', { kind: 'alarm' })).id, 'alarm');

      const worker = await system.as('alarm-worker');
      expect(await worker.call(beginScan, lease)).toEqual([]);
      expect(await worker.callOne(recordVerdict, { ...lease, ...VERDICT })).toMatchObject({
        held: false,
      });
    });
  });
});
