import { randomUUID } from 'node:crypto';
import { platformWebhookRoutines } from '@mailroom/deliveries';
import {
  changeRetentionPolicy,
  deletionRoutines,
  editDocument,
  expiryRoutines,
  findDocument,
  findOutput,
  findVersion,
  listDocuments,
  passGate,
  requestRescan,
  sweepRoutines,
} from '@mailroom/documents';
import { diagnosisRoutines, explain, readKindHealth } from '@mailroom/job-truth';
import { rescanRoutines } from '@mailroom/scanning';
import { DELIVERY_WORKER, LONG_AGO } from '@mailroom/testing';
import { childRoutines, inputRoutines, outputRoutines } from '@mailroom/worker';
import { limitRoutines } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OutputCalls, SPLITTER } from './output-calls';
import { PurgeCalls } from './purge-calls';
import { tablesOf } from './workspace-tables';

const DAY_MS = 86_400_000;
const LIMITS = { storedBytes: 1e14, backlog: 1e6 };

eachDialect((install) => {
  let shared;
  beforeAll(async () => {
    shared = await install({ workers: [SPLITTER, EXTRACTOR, DELIVERY_WORKER] });
  });

  async function rig() {
    const { system, calls } = shared;
    const api = await system.as('api');
    const worker = await system.as(SPLITTER.app);
    const workspaceId = await system.createWorkspace();
    const tables = tablesOf(system, workspaceId);
    const queued = async (id, kind) =>
      (await tables.row('job', { document_id: id, kind, status: 'queued' })).id;
    const scan = async (id, status?) => calls.scan(await queued(id, 'scan'), status);
    const lease = async (id, kind = 'split') => calls.lease(await queued(id, kind), kind);
    /** Each file is NAME, or NAME=BYTES. */
    const write = async (key, files, size = 1) => {
      const children = [];
      for (const file of files) {
        const [name, sha256 = name] = file.split('=');
        const { blobId } = await worker.callOne(outputRoutines.reserveBlob, key);
        const place = children.length + 1;
        children.push({ place, blobId, name, nameSha256: name, words: [name], sha256, size });
      }
      return children;
    };
    const commit = (key, children) =>
      worker.callOne(childRoutines.complete, { ...key, ...LIMITS, children, handlerRevision: 1 });
    const listed = async (id) =>
      JSON.parse((await findOutput(api, { workspaceId, id }, 'split')).body).documents;
    const run = async (id, files, size?) => {
      const key = await lease(id);
      return commit(key, await write(key, files, size));
    };
    const split = async (id, files, size?) => {
      expect(await run(id, files, size)).toMatchObject({ held: true, refusal: null });
      return (await listed(id)).map((child) => child.id);
    };
    const request = { workspaceId, correlationId: randomUUID() };
    return {
      system,
      tables,
      calls,
      api,
      worker,
      workspaceId,
      scan,
      lease,
      write,
      commit,
      listed,
      run,
      split,
      async upload() {
        const { documentId } = await system.upload('bytes', workspaceId);
        await scan(documentId);
        return documentId;
      },
      /** What a repeated request or a backfill comes to. */
      async again(id, files) {
        const job = { document_id: id, kind: 'split' };
        await tables.update('job', { status: 'queued', finished_at: null, attempts: 0 }, job);
        return split(id, files);
      },
      remove: (documentId) => api.call(deletionRoutines.deleteDocument, { ...request, documentId }),
      async gate(id) {
        const answer = await passGate(api, { workspaceId, id });
        return answer.reason ?? answer.outcome;
      },
      rescan: (id) => requestRescan(api, { workspaceId, id }, request),
      async appeal(documentId) {
        const currentVersion = (await tables.row('document', { id: documentId })).current_version;
        const values = { documentId, currentVersion, numbers: [currentVersion], appeal: true };
        await system.owner.call(rescanRoutines.start, { ...request, ...values });
        await scan(documentId);
      },
      sweep: async () => (await system.as('dispatcher')).call(sweepRoutines.schedule, {}),
      find: async (filter) =>
        (await listDocuments(api, workspaceId, filter, { limit: 50 })).rows.map(({ id }) => id),
    };
  }

  test('a legal hold keeps ancestors and descendants, later ones too, but no sibling', async () => {
    const { system, tables, api, workspaceId, upload, split, scan, remove, find } = await rig();
    const dispatcher = await system.as('dispatcher');
    const hold = async (id, legalHold) =>
      (await editDocument(api, { workspaceId, id }, { legalHold }, () => true)).outcome;
    const expire = (documentId) =>
      dispatcher.callOne(expiryRoutines.expire, { workspaceId, documentId });
    const root = await upload();
    const [held, sibling, lapsed] = await split(root, ['a', 'b', 'c']);
    await scan(held);
    await tables.update('document', { own_expires_at: LONG_AGO }, { id: lapsed });
    await hold(root, true);
    await hold(held, true);
    await hold(root, false);
    const [grandchild] = await split(held, ['d']);

    for (const id of [root, held, grandchild]) {
      await tables.update('document', { own_expires_at: LONG_AGO }, { id });
      expect(await remove(id)).toEqual([{ jobId: null }]);
      expect(await expire(id)).toEqual({ expired: false });
    }
    expect(await remove(sibling)).toEqual([{ jobId: expect.any(String) }]);
    expect((await find({})).sort()).toEqual([root, held, grandchild].sort());
    expect(await find({ legalHold: true })).toEqual([held]);

    await hold(held, false);
    expect(await find({})).toEqual([]);
    expect(await hold(grandchild, true)).toBe('not_found');
    expect(await expire(root)).toEqual({ expired: true });
    expect(await tables.rows('job', { kind: 'purge' })).toHaveLength(5);
  });

  test('descendants are gone once an ancestor expires, but not while a hold keeps it', async () => {
    const { tables, api, workspaceId, upload, split, scan, gate, find } = await rig();
    const hold = async (id, legalHold) =>
      (await editDocument(api, { workspaceId, id }, { legalHold }, () => true)).outcome;
    const root = await upload();
    const [child, held] = await split(root, ['a', 'b']);
    await scan(child);
    const [grandchild] = await split(child, ['c']);
    await scan(grandchild);
    await hold(held, true);
    await tables.update('document', { own_expires_at: LONG_AGO }, { id: root });
    expect(await gate(grandchild)).toBe('open');

    await hold(held, false);

    expect(await find({})).toEqual([]);
    expect([await gate(child), await gate(grandchild)]).toEqual(['not_found', 'not_found']);
    expect(await hold(grandchild, true)).toBe('not_found');
  });

  test("a child expires by its ancestor's age, which a new upload starts again", async () => {
    const { system, tables, api, workspaceId, upload, split, scan } = await rig();
    const daysLeft = async (id) =>
      Math.round(((await findDocument(api, { workspaceId, id })).expiresAt - Date.now()) / DAY_MS);
    const root = await upload();
    await tables.update(
      'document',
      { uploaded_at: new Date(Date.now() - 7 * DAY_MS) },
      { id: root },
    );
    const [child] = await split(root, ['a']);
    await scan(child);
    const [grandchild] = await split(child, ['b']);

    await changeRetentionPolicy(api, workspaceId, { days: 10 });
    expect(await daysLeft(grandchild)).toBe(3);
    await system.uploadVersion({ workspaceId, documentId: root });
    expect(await daysLeft(grandchild)).toBe(10);
  });

  describe('a child', () => {
    test("is a link in its parent's chain, and is named when it holds that up", async () => {
      const { system, tables, api, workspaceId, upload, split, scan, remove } = await rig();
      const documentId = await upload();
      await new OutputCalls(system, tables).extract('text');
      const [child, deleted] = await split(documentId, ['a', 'b']);
      await remove(deleted);
      const explained = async (audience) => {
        const traces = await (audience === 'tenant'
          ? api.call(diagnosisRoutines.traceDocument, { workspaceId, documentId, limit: 99 })
          : system.owner.call(diagnosisRoutines.traceId, { id: documentId, limit: 99 }));
        return explain(traces, await readKindHealth(api), audience);
      };

      for (const { chain, diagnosis } of [await explained('tenant'), await explained('operator')]) {
        expect(chain.filter((link) => link.documentId !== documentId)).toMatchObject([
          { documentId: child, kind: 'scan', depth: 2, late: true },
        ]);
        expect(diagnosis.summary).toContain(child);
      }
      await scan(child, 'unscannable');
      const { diagnosis, jobs } = await explained('tenant');
      expect(diagnosis.summary).toMatch(/is done. Version 1: clean/);
      expect(jobs).toHaveLength(3);
    });

    test("is a pending upload of its parent's class, and the output lists it", async () => {
      const { tables, upload, split, listed, gate, find } = await rig();
      const parent = await upload();
      await tables.update('document', { classification: 'Restricted' });

      const [a, b] = await split(parent, ['a"', 'b'], 7);

      expect(await listed(parent)).toEqual([
        { id: a, name: 'a"', size: 7 },
        { id: b, name: 'b', size: 7 },
      ]);
      expect(await gate(a)).toBe('pending');
      expect((await tables.row('document', { id: a })).classification).toBe('Restricted');
      expect((await find({ parentId: parent })).sort()).toEqual([a, b].sort());
      expect(
        await tables.rows('upload', { job_id: (await tables.row('job', { kind: 'split' })).id }),
      ).toEqual([]);
      expect((await tables.row('job', { document_id: a })).cause_id).toBe(
        (await tables.row('event', { action: 'output.split' })).id,
      );
    });

    test('is made once however often its kind runs, and not again once it is deleted', async () => {
      const { tables, upload, split, again, remove } = await rig();
      const parent = await upload();
      const first = await split(parent, ['a=1', 'a=2', 'b=2', 'stamped=3']);

      expect(await again(parent, ['renamed=2', 'stamped=4', 'a=1', 'a=2'])).toEqual(first);
      expect(await tables.rows('discarded_blob')).toHaveLength(4);
      await remove(first[0]);
      const later = await again(parent, ['a=new', 'a=1', 'a=2', 'b=2', 'stamped=5']);

      expect(later).toEqual([...first.slice(1), expect.any(String)]);
      expect(await tables.rows('document')).toHaveLength(6);
    });

    test("is committed only by the attempt that reserved it, and is swept when that one's lease ends", async () => {
      const { tables, calls, upload, lease, write, commit, sweep } = await rig();
      const stale = await lease(await upload());
      const children = await write(stale, ['a']);
      await tables.update('upload', { lease_until: LONG_AGO }, { job_id: stale.jobId });
      await sweep();
      expect(await tables.rows('discarded_blob')).toEqual([]);

      await calls.expire(stale.jobId);
      const next = await calls.lease(stale.jobId, 'split');
      expect(await commit(stale, children)).toMatchObject({ held: false });
      await expect(commit(next, children)).rejects.toThrow('needs a reserved name');
      await tables.update('upload', { lease_until: LONG_AGO }, { job_id: stale.jobId });
      await sweep();

      expect(await tables.rows('discarded_blob')).toMatchObject([{ id: children[0].blobId }]);
      expect(await tables.rows('document')).toHaveLength(1);
    });
  });

  describe('the limits on children', () => {
    test('hold over the whole tree: depth, count and size', async () => {
      const { worker, upload, scan, split, run, lease } = await rig();
      let deepest = await upload();
      for (let depth = 1; depth <= 5; depth++) {
        [deepest] = await split(deepest, ['inner']);
        await scan(deepest);
      }
      expect(await run(deepest, ['inner'])).toMatchObject({ refusal: 'too_deep' });

      const branches = await split(await upload(), ['a', 'b', 'c'], 1e9);
      for (const id of branches) await scan(id);
      await split(branches[0], ['fits'], 1e9);
      expect(await run(branches[1], ['over'])).toMatchObject({ refusal: 'too_large' });
      const key = { ...(await lease(branches[2])), ...LIMITS, bytes: 0 };
      const refusal = async (documents) =>
        (await worker.callOne(childRoutines.measureRoom, { ...key, documents })).refusal;
      expect([await refusal(996), await refusal(997)]).toEqual([null, 'too_many_documents']);
    });

    test("include the workspace's own, which refuse no repeat", async () => {
      const { system, workspaceId, upload, split, run, again } = await rig();
      const limit = (changes) => system.owner.call(limitRoutines.set, { workspaceId, changes });
      const parents = [await upload(), await upload(), await upload()];
      await limit({ storedBytes: 17, backlog: 1 });

      const children = await split(parents[0], ['a', 'b']);
      expect(await run(parents[1], ['a'])).toMatchObject({ refusal: 'storage_limit_reached' });
      expect(await again(parents[0], ['a', 'b'])).toEqual(children);
      await limit({ storedBytes: 100 });
      expect(await run(parents[2], ['a'])).toMatchObject({ refusal: 'backlog_full' });
    });
  });

  describe('deleting', () => {
    test('takes every descendant at once, each with a purge, and no ancestor or sibling', async () => {
      const { system, tables, calls, upload, scan, split, remove, gate } = await rig();
      const parent = await upload();
      const [a, b] = await split(parent, ['payslip', 'b']);
      await scan(a);
      const [grandchild] = await split(a, ['payslip']);

      await remove(a);
      expect(await Promise.all([parent, a, b, grandchild].map(gate))).toEqual([
        'open',
        'not_found',
        'pending',
        'not_found',
      ]);
      await remove(parent);
      const purges = await tables.rows('job', { kind: 'purge' });
      expect(purges).toHaveLength(4);
      for (const { id } of purges) {
        const key = await calls.lease(id, 'purge');
        await (await system.as('purge-worker')).call(deletionRoutines.finishPurge, key);
      }
      expect(await system.tables.mentioning('payslip')).toEqual({});
      expect(await tables.rows('blob')).toEqual([]);
    });

    test('leaves no child alive, whichever of it and a commit comes first', async () => {
      const { tables, upload, scan, split, lease, write, commit, remove, find } = await rig();
      for (let round = 0; round < 6; round++) {
        const parent = await upload();
        const [child] = await split(parent, ['child']);
        await scan(child);
        const key = await lease(child);
        const children = await write(key, ['a', 'b', 'c']);
        const race = [() => commit(key, children), () => remove(parent)];
        await Promise.all((round % 2 ? race : race.reverse()).map((start) => start()));

        const where = { id: children[0].blobId };
        const rows = [
          ...(await tables.rows('blob', where)),
          ...(await tables.rows('upload', where)),
        ];
        expect(rows).toHaveLength(1);
      }
      expect(await find({})).toEqual([]);
    });

    test('a workspace leaves nothing of a tree', async () => {
      const { system, tables, workspaceId, upload, scan, split } = await rig();
      const [child] = await split(await upload(), ['a', 'b']);
      await scan(child);
      await split(child, ['c']);
      await tables.update('upload', { lease_until: LONG_AGO });

      const purge = new PurgeCalls(system, workspaceId);
      await purge.delete();
      await purge.finish();

      expect(Object.keys(await system.tables.mentioning(workspaceId))).toEqual([
        'workspace_tombstone',
      ]);
    });
  });

  describe('a malicious rescan', () => {
    test('gives every reader one account of a child, and tells the platform of each change', async () => {
      const { tables, api, worker, workspaceId, upload, scan, split, lease, ...ask } = await rig();
      await api.call(platformWebhookRoutines.set, {
        id: randomUUID(),
        url: 'https://platform.example',
        idempotent: true,
        sealedSecret: 'sealed',
        rotateSecret: false,
        keepOldSeconds: null,
      });
      const parent = await upload();
      const [id, late] = await split(parent, ['child', 'late']);
      await scan(id);
      const key = await lease(id);
      const told = async (documentId) =>
        (await tables.rows('delivery', { document_id: documentId }))
          .map(({ body }) => JSON.parse(body))
          .map(
            ({ type, data: { version } }) => `${version.number} ${type} ${version.securityStatus}`,
          )
          .sort();

      await ask.rescan(parent);
      await scan(parent, 'malicious');
      await scan(late);

      const closed = { securityStatus: 'malicious', reason: 'parent_malicious' };
      expect(await findVersion(api, { workspaceId, id }, 1)).toMatchObject(closed);
      expect(await worker.callOne(inputRoutines.describeVerdict, key)).toMatchObject(closed);
      expect(
        await api.call(diagnosisRoutines.traceDocument, { workspaceId, documentId: id, limit: 1 }),
      ).toMatchObject([closed]);
      expect((await ask.find({ securityStatus: 'malicious' })).sort()).toEqual(
        [parent, id, late].sort(),
      );
      expect(await ask.find({ securityStatus: 'clean' })).toEqual([]);
      expect(await told(late)).toEqual(['1 document_version.blocked malicious']);

      await ask.appeal(parent);
      await scan(id);
      expect(await told(id)).toEqual([
        '1 document_version.blocked malicious',
        '1 document_version.clean clean',
        '2 document_version.clean clean',
      ]);
    });

    test('closes every descendant and stops new ones, until each mark above is lifted', async () => {
      const { system, tables, upload, scan, split, lease, write, commit, ...ask } = await rig();
      const parent = await upload();
      const [child, unscanned] = await split(parent, ['child', 'unscanned']);
      await scan(child);
      const [grandchild] = await split(child, ['grandchild']);
      await scan(grandchild);
      await new OutputCalls(system).extract('needle', await lease(grandchild, 'extract'));
      const key = await lease(grandchild);
      const written = await write(key, ['late']);
      expect(await ask.find({ q: 'needle' })).toEqual([grandchild]);

      await ask.rescan(parent);
      await scan(parent, 'malicious');
      await scan(unscanned);

      for (const id of [child, unscanned, grandchild])
        expect(await ask.gate(id)).toBe('parent_malicious');
      expect(await ask.find({ q: 'needle' })).toEqual([]);
      expect(await commit(key, written)).toMatchObject({ refusal: 'content_blocked' });

      await ask.rescan(child);
      await scan(child, 'malicious');
      await ask.appeal(parent);
      expect(await Promise.all([unscanned, child, grandchild].map(ask.gate))).toEqual([
        'open',
        'malware_found',
        'parent_malicious',
      ]);
      await scan(unscanned);
      expect(await tables.rows('job', { document_id: unscanned, kind: 'extract' })).toHaveLength(1);

      await ask.appeal(child);
      expect(await ask.find({ q: 'needle' })).toEqual([grandchild]);
    });
  });
});
