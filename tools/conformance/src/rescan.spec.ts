import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { acceptUpload, passGate, requestRescan } from '@mailroom/documents';
import { beginScan, recordVerdict, rescan, rescanRoutines } from '@mailroom/scanning';
import { Storage } from '@mailroom/storage';
import { LONG_AGO, WORD_COUNT_WORKER } from '@mailroom/testing';
import { eachDialect } from './each-dialect';
import { VERDICT } from './routine-calls';

const NO_FILTER = { workspaceId: null, since: null, before: null, engine: null, signature: null };
const FALSE_ALARM = { status: 'malicious', reason: 'malware_found', signature: 'Pdf.False-1' };
const APPEAL = { signature: FALSE_ALARM.signature };

eachDialect((install) => {
  async function rig(options?) {
    const { system, tables, calls } = await install(options);
    const api = await system.as('api');
    const scanner = await system.as('scan-worker');
    const keyOf = ({ workspaceId, documentId }) => ({ workspaceId, id: documentId });
    const start = (filter, options = {}) =>
      rescan(system.owner, {
        superseded: false,
        dryRun: false,
        batchSize: 2,
        correlationId: randomUUID(),
        filter: { ...NO_FILTER, ...filter },
        ...options,
      });
    const version = ({ documentId }, number) =>
      tables.row('document_version', { document_id: documentId, number });
    const judge = async (upload, number, verdict = {}) => {
      const lease = await calls.lease((await version(upload, number)).job_id);
      await scanner.call(beginScan, lease);
      await scanner.call(recordVerdict, { ...lease, ...VERDICT, ...verdict });
    };
    return {
      system,
      tables,
      start,
      version,
      judge,
      async run(filter = {}, options = {}) {
        const outcomes = {};
        for await (const { documentId, outcome } of start(filter, options)) {
          (outcomes[outcome] ??= new Set()).add(documentId);
        }
        return outcomes;
      },
      async scanned(verdict = {}, workspaceId?) {
        const upload = await system.upload('bytes', workspaceId);
        await judge(upload, 1, verdict);
        return upload;
      },
      gate: async (upload, number?) => (await passGate(api, keyOf(upload), number)).outcome,
      askApi: (upload) =>
        requestRescan(api, keyOf(upload), {
          idempotencyKey: undefined,
          correlationId: randomUUID(),
        }),
      replace: ({ workspaceId, documentId }) =>
        acceptUpload(api, new Storage(system.settings('api')), {
          workspaceId,
          documentId,
          name: 'new.txt',
          correlationId: randomUUID(),
          content: Readable.from([Buffer.from('other bytes')]),
        }),
    };
  }
  const ids = (...uploads) => new Set(uploads.map(({ documentId }) => documentId));

  describe("an operator's rescan", () => {
    test('each filter selects its own documents, and a dry run changes nothing', async () => {
      const { system, tables, run, scanned } = await rig();
      const elsewhere = await scanned({}, await system.createWorkspace());
      const unchecked = await scanned({ engineName: 'development' });
      const blocked = await scanned(FALSE_ALARM);
      const pending = await system.upload();
      const deleted = await scanned();
      await tables.update('document', { deleted_at: LONG_AGO }, { id: deleted.documentId });
      const dry = (filter) => run(filter, { dryRun: true });
      const judged = { started: ids(elsewhere, unchecked), malicious: ids(blocked) };

      expect(await dry({})).toEqual({ ...judged, busy: ids(pending) });
      expect(await dry({ workspaceId: elsewhere.workspaceId })).toEqual({
        started: ids(elsewhere),
      });
      expect(await dry({ engine: 'development' })).toEqual({ started: ids(unchecked) });
      expect(await dry(APPEAL)).toEqual({ started: ids(blocked) });
      expect(await dry({ signature: 'pdf.false-1' })).toEqual({});
      expect(await dry({ since: new Date(LONG_AGO) })).toEqual(judged);
      expect(await dry({ since: new Date('2999-01-01') })).toEqual({});
      expect(await dry({ before: new Date(LONG_AGO) })).toEqual({});
      expect(await tables.rows('document_version', { origin: 'rescan' })).toEqual([]);
    });

    test('interrupted, repeated or run twice at once, it rescans each document once', async () => {
      const { system, tables, start, run, scanned } = await rig();
      const uploads = [];
      for (let count = 0; count < 5; count++) uploads.push(await scanned());

      await start({})[Symbol.asyncIterator]().next();
      await Promise.all([run(), run()]);
      const stale = await system.owner.callOne(rescanRoutines.start, {
        ...uploads[0],
        currentVersion: 1,
        numbers: [1],
        appeal: false,
        correlationId: randomUUID(),
      });

      expect(stale).toEqual({ started: false });
      expect((await tables.rows('document')).map((row) => row.current_version)).toEqual([
        2, 2, 2, 2, 2,
      ]);
    });

    test('a clean appeal opens every clean version of the blob, and leaves its reading to the job that waits', async () => {
      const { tables, run, scanned, judge, gate, askApi } = await rig({
        workers: [WORD_COUNT_WORKER],
      });
      const upload = await scanned();
      await askApi(upload);
      await judge(upload, 2, FALSE_ALARM);

      await run(APPEAL);
      expect(await gate(upload, 1)).toBe('blocked');
      expect(await askApi(upload)).toMatchObject({ outcome: 'found_malicious' });
      await judge(upload, 3);

      expect([await gate(upload, 1), await gate(upload, 2), await gate(upload, 3)]).toEqual([
        'open',
        'blocked',
        'open',
      ]);
      expect(await tables.rows('job', { kind: 'word-count' })).toMatchObject([
        { status: 'queued' },
      ]);
      expect(await run(APPEAL)).toEqual({});
    });

    test('only a clean result from ClamAV lifts the mark, and an appeal can be repeated', async () => {
      const { run, scanned, judge, gate } = await rig();
      const upload = await scanned(FALSE_ALARM);
      const refusals = [
        { engineName: 'development' },
        { engineName: 'builtin' },
        { status: 'unscannable', reason: 'encrypted' },
        FALSE_ALARM,
      ];

      for (const [index, verdict] of refusals.entries()) {
        await run(APPEAL);
        await judge(upload, index + 2, verdict);
        expect(await gate(upload, 2)).toBe('blocked');
      }
      await run(APPEAL);
      await judge(upload, refusals.length + 2);

      expect(await gate(upload)).toBe('open');
    });

    test.each([
      ['before', [3, 2]],
      ['after', [2, 3]],
    ])('a malicious verdict just %s a clean appeal leaves the mark', async (_, order) => {
      const { system, scanned, run, judge, gate } = await rig();
      const upload = await scanned(FALSE_ALARM);
      await run(APPEAL);
      await system.owner.call(rescanRoutines.start, {
        ...upload,
        currentVersion: 2,
        numbers: [2],
        appeal: false,
        correlationId: randomUUID(),
      });

      for (const number of order) await judge(upload, number, number === 3 ? FALSE_ALARM : {});

      expect(await gate(upload, 2)).toBe('blocked');
    });

    test("a clean result from the API's rescan lifts no mark", async () => {
      const { system, run, judge, gate, askApi } = await rig();
      const upload = await system.upload();
      await askApi(upload);
      await judge(upload, 1, FALSE_ALARM);

      expect(await run(APPEAL)).toEqual({ busy: ids(upload) });
      await judge(upload, 2);

      expect(await gate(upload)).toBe('blocked');
    });

    test('replaced bytes are rescanned only on request, and never become current', async () => {
      const { run, scanned, replace, judge, gate, version } = await rig();
      const upload = await scanned(FALSE_ALARM);
      await replace(upload);
      await judge(upload, 2, { ...FALSE_ALARM, signature: 'Win.Real-1' });

      expect(await run(APPEAL)).toEqual({ superseded: ids(upload) });
      await run(APPEAL, { superseded: true });
      for (const number of [3, 4]) await judge(upload, number);

      expect((await version(upload, 3)).blob_id).toBe((await version(upload, 1)).blob_id);
      expect((await version(upload, 4)).blob_id).toBe((await version(upload, 2)).blob_id);
      expect([await gate(upload, 3), await gate(upload)]).toEqual(['open', 'blocked']);
    });
  });
});
