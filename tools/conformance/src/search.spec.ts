import { randomUUID } from 'node:crypto';
import { partsOf } from '@mailroom/database';
import { deletionRoutines, editDocument, findOutput, listDocuments } from '@mailroom/documents';
import { until, useSystems } from '@mailroom/testing';
import { outputRoutines } from '@mailroom/worker';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OutputCalls } from './output-calls';

eachDialect((install) => {
  async function installed() {
    const { system, tables, calls } = await install({ workers: [EXTRACTOR] });
    const api = await system.as('api');
    const outputs = new OutputCalls(system);
    const workspaceId = await system.createWorkspace();
    const list = (q, page = {}) => listDocuments(api, workspaceId, { q }, { limit: 10, ...page });
    return {
      system,
      tables,
      api,
      outputs,
      workspaceId,
      list,
      names: async (q) => (await list(q)).rows.map(({ name }) => name),
      async add(name, text, workspace = workspaceId) {
        const { jobId, documentId: id } = await system.upload('bytes', workspace);
        await editDocument(api, { workspaceId: workspace, id }, { name }, () => true);
        await calls.scan(jobId, 'clean');
        if (text !== undefined) await outputs.extract(text);
        return id;
      },
    };
  }

  test('the index finds just what a look at the newest documents does', async () => {
    const { system, tables, add, names, list, workspaceId } = await installed();
    const other = await system.createWorkspace();
    const long = Array.from({ length: 40 }, (_, n) =>
      n === 38 ? 'the copper fittings' : 'fittings of copper',
    );
    await add('AnnualReport2024.txt', ['cover', 'Invoice INV-2024/001, Hauptstraße. Total 9,90']);
    await add('INV-00123.txt', 'Invoice INV-2024/002, customer 001. Total 19,90, a draft 請求書');
    await add('!!!', long);
    await add('AnnualReport2024.txt', 'Invoice INV-2024/001 copper fittings', other);
    const closed = await add('closed', 'Invoice INV-2024/001 copper fittings');
    await tables.update('blob', { found_malicious_at: new Date() }, { document_id: closed });
    const report = 'AnnualReport2024.txt';
    const second = 'INV-00123.txt';
    const expected = {
      invo: [second, report],
      'invoice -draft': [report],
      'invoice -"total 9"': [second],
      'INV-2024/001': [report],
      '9,90': [report],
      'report hauptstrasse': [report],
      nnualreport2024: [report],
      '123': [second],
      求書: [second],
      '"copper fittings"': ['!!!'],
      'copper -"copper fittings"': [],
      '"invoice total"': [],
      'draft hauptstr': [],
      closed: ['closed'],
    };
    const answers = async () => {
      const found = {};
      for (const q of Object.keys(expected)) found[q] = await names(q);
      return found;
    };

    expect(await answers()).toEqual(expected);
    for (let n = 0; n < 60; n += 1) await system.upload('bytes', workspaceId);
    expect(await answers()).toEqual(expected);

    expect((await list('"copper fittings"')).rows[0].match).toEqual({
      page: 39,
      snippet: 'the copper fittings',
    });
    expect((await list('report')).rows[0].match).toBeUndefined();
    const first = await list('invoice', { limit: 1 });
    expect(first).toMatchObject({ more: true, rows: [{ name: second }] });
    expect(await list('invoice', { limit: 1, after: first.rows[0] })).toMatchObject({
      more: false,
      rows: [{ name: report, match: { page: 2 } }],
    });
  });

  test('a search goes on past proposals that turn out not to match', async () => {
    const { system, add, list, workspaceId } = await installed();
    await add('oldest', 'copper');
    for (let n = 0; n < 10; n += 1) await add('newer', 'copper draft');
    for (let n = 0; n < 50; n += 1) await system.upload('bytes', workspaceId);

    expect(await list('copper -draft', { limit: 1 })).toMatchObject({
      rows: [{ name: 'oldest' }],
      more: false,
    });
  });

  test('a draft is neither served nor found, and goes when the text commits', async () => {
    const { system, tables, api, outputs, workspaceId, add, names } = await installed();
    const id = await add('file');
    const worker = await system.as(EXTRACTOR.app);
    const lease = await outputs.lease('extract');
    const parts = [...partsOf([{ number: 1, source: 'ocr', text: 'abandoned' }])];
    const draft = { ...lease, readingId: randomUUID(), parts };

    expect(
      await worker.callOne(outputRoutines.draftText, { ...draft, token: randomUUID() }),
    ).toEqual({ held: false });
    await worker.call(outputRoutines.draftText, draft);
    await worker.call(outputRoutines.draftText, draft);

    expect(await names('abandoned')).toEqual([]);
    expect(await findOutput(api, { workspaceId, id }, null)).toEqual({ outcome: 'due' });
    const end = { ...draft, parts: [], partCount: 2, pageCount: 1, handlerRevision: 1 };
    await expect(worker.call(outputRoutines.completeWithText, end)).rejects.toThrow('missing');

    await outputs.extract('final', lease);
    expect(await tables.rows('text_page')).toMatchObject([{ text: 'final' }]);
    expect(await tables.rows('text_index')).toHaveLength(1);
  });

  test("a purge wears down a deleted document's text in several calls, and no other's", async () => {
    const { system, tables, api, outputs, workspaceId, add } = await installed();
    const documentId = await add('gone', Array(501).fill('page'));
    const kept = await add('kept', 'kept');
    await api.call(deletionRoutines.deleteDocument, {
      workspaceId,
      documentId,
      correlationId: randomUUID(),
    });
    const purger = await system.as('purge-worker');
    const lease = await outputs.lease('purge');
    const erase = async (token = lease.token) =>
      (
        await purger.callOne(deletionRoutines.eraseSomeText, {
          ...lease,
          token,
          documentIds: [kept],
        })
      ).more;

    expect([await erase(randomUUID()), await erase()]).toEqual([false, true]);
    await until(async () => !(await erase()));

    for (const table of ['text_page', 'text_index']) {
      expect(await tables.rows(table)).toMatchObject([{ document_id: kept }]);
    }
  });

  test('a long text stops being sent when its gate closes', async () => {
    const { tables, api, workspaceId, add } = await installed();
    const id = await add('file', Array(130).fill('page'));
    const chunks = (await findOutput(api, { workspaceId, id }, null)).chunks[
      Symbol.asyncIterator
    ]();
    await chunks.next();

    await tables.update('blob', { found_malicious_at: new Date() }, { document_id: id });

    await expect(chunks.next()).rejects.toThrow('its gate closed');
  });
});

describe('under row-level security, PostgreSQL', () => {
  const systems = useSystems();

  test("searches by its indexes' keys, and finds one name by its document", async () => {
    const { owner } = await systems.install();
    const plan = (sql) =>
      owner.transaction(async (query) => {
        // As every app's login has it.
        await query('SET LOCAL enable_seqscan = off');
        return JSON.stringify(await query(`EXPLAIN ${sql}`));
      });

    for (const table of ['text_index', 'name_index']) {
      expect(await plan(`SELECT document_id FROM mailroom.${table}`)).toContain(
        'Index Cond: (keys @@',
      );
    }
    expect(
      await plan(`SELECT words FROM mailroom.name_index WHERE document_id = '${randomUUID()}'`),
    ).not.toContain('name_index_keys');
  });
});
