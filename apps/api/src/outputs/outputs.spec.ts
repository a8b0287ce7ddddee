import { text } from 'node:stream/consumers';
import { ContainerClient } from '@azure/storage-blob';
import { parseManifest } from '@mailroom/manifest';
import { Dispatcher } from '@mailroom/outbox';
import { LONG_AGO, until } from '@mailroom/testing';
import { FileOutput, JobHandler, SkipJob, TextOutput, startWorker } from '@mailroom/worker';
import { Module } from '@nestjs/common';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { MALICIOUS } from '../fixtures/workspace';

const CLEAN = 'document_version.clean';
const EXTRACTED = 'document_version.text_extracted';
const MANIFESTS = [
  {
    app: 'reader',
    roles: ['mailroom_extractor'],
    containers: { uploads: ['read'] },
    kinds: [{ kind: 'read', subscribesTo: [CLEAN] }],
  },
  {
    app: 'writer',
    roles: ['mailroom_text_worker'],
    containers: { page: ['write'] },
    kinds: [
      { kind: 'page', subscribesTo: [EXTRACTED], output: 'file' },
      { kind: 'length', subscribesTo: [EXTRACTED] },
      { kind: 'preview', subscribesTo: ['request'] },
    ],
  },
];

@JobHandler('read')
class Read {
  async run(job) {
    if ((await job.describeContent()).size === 1)
      throw new SkipJob('too_short', 'It has\0one byte.');
    const pages = JSON.parse(await text(await job.openContent()));
    return new TextOutput(pages.map((text, n) => ({ number: n + 1, text, source: 'embedded' })));
  }
}

@JobHandler('page')
class Page {
  async run(job) {
    const { text } = await job.openText();
    if (text === 'json') return {};
    async function* page() {
      yield '<p>';
      if (text === 'slow' && job.attempt === 1) {
        await installation.system.tables.update('job', { lease_until: LONG_AGO }, { id: job.id });
        await installation.system
          .queue('mailroom-page')
          .sendMessage(JSON.stringify(await installation.system.wakeUp(job.id)));
      }
      yield text;
    }
    return new FileOutput(page(), 'text/html');
  }
}

@JobHandler('length')
class Length {
  async run(job) {
    return { pages: (await job.openText()).pages.length };
  }
}

@JobHandler('preview')
class Preview extends Length {}

@Module({ providers: [Read, Page, Length, Preview] })
class Handlers {}

const installation = useInstallation();
let api, workspace, member, admin;

beforeAll(async () => {
  const { system } = installation;
  system.manifests.push(...MANIFESTS.map(parseManifest));
  await system.provision();
  api = await installation.startApi();
  for (const { app } of MANIFESTS)
    system.onClose(await startWorker(await system.context(app), Handlers));
  const stopping = new AbortController();
  const dispatching = new Dispatcher(await system.context('dispatcher')).run(stopping.signal);
  system.onClose(() => (stopping.abort(), dispatching));
});
beforeEach(async () => ({ member, admin } = workspace = await installation.workspace(api)));

const upload = (...pages) => workspace.uploadClean(JSON.stringify(pages), 'Invoice.txt');
const get = ({ id }, path, headers?) => member.get(`/v1/documents/${id}/${path}`, headers);
const settled = (document, path) =>
  until(async () => {
    const answer = await get(document, path);
    return answer.status !== 409 && answer;
  });
const files = () =>
  new ContainerClient(installation.system.azurite.connectionString, 'mailroom-page');

it('text with NUL, half a surrogate pair and any script is served and found', async () => {
  const document = await upload('total\0due \ud800 😀', 'счёт 請求書');

  expect((await settled(document, 'text')).json).toEqual({
    pages: [
      { number: 1, text: 'total due \ufffd 😀', source: 'embedded' },
      { number: 2, text: 'счёт 請求書', source: 'embedded' },
    ],
  });
  expect((await settled(document, 'versions/1/outputs/length')).json).toEqual({ pages: 2 });
  expect(await member.ids('/v1/documents?q=due+СЧЁТ')).toEqual([document.id]);
});

it('a text of many parts is served whole, given whole to a worker, and found to its last word', async () => {
  const pages = [...Array(200).fill(''), `${'a "line" 😀\n'.repeat(9000)}the last word`, 'end'];
  const document = await upload(...pages);

  expect((await settled(document, 'text')).json).toEqual({
    pages: pages.map((text, n) => ({ number: n + 1, text, source: 'embedded' })),
  });
  expect(String((await settled(document, 'outputs/page')).bytes)).toBe(`<p>${pages.join('\n\n')}`);
  expect((await member.get('/v1/documents?q=%22last+word%22')).json.items).toMatchObject([
    { id: document.id, match: { page: 201, snippet: expect.stringMatching(/😀 the last word$/) } },
  ]);
});

it('sort=relevance pages from the best match to the worst', async () => {
  const best = await upload('copper copper pipe, copper');
  const worst = await upload(`copper${' and more'.repeat(99)}`);
  const middle = await upload('copper pipe');
  for (const document of [best, worst, middle]) await settled(document, 'text');
  const path = '/v1/documents?q=copper&sort=relevance&limit=2';

  const { items, nextCursor } = (await member.get(path)).json;

  expect(items.map(({ id }) => id)).toEqual([best.id, middle.id]);
  expect(await member.ids(`${path}&cursor=${nextCursor}`)).toEqual([worst.id]);
  expect(await member.get(`/v1/documents?cursor=${nextCursor}`)).toMatchObject(
    problem(400, 'invalid_cursor'),
  );
  expect(await member.get('/v1/documents?sort=relevance')).toMatchObject(
    problem(400, 'invalid_request'),
  );
});

it('a list is filtered by fields, type and date', async () => {
  const a = await upload('a');
  const b = await upload('b');
  await member.patch(a.id, {
    fields: { total: 5, 'a.b': '5%_\0"', paid: true },
  });
  await member.patch(b.id, { fields: { total: '50', inner: { total: 5 } } });
  const { contentType } = (await member.get(`/v1/documents/${a.id}`)).json.currentVersion;

  for (const [query, found] of Object.entries({
    'field.total=5': [a],
    'field.total=50': [b],
    'field.total=5&field.paid=false': [],
    'field.a.b=5%25_%00%22&field.paid=true': [a],
    [`contentType=${contentType}`]: [b, a],
    [`contentType=${contentType.split('/')[0]}/*`]: [b, a],
    'contentType=image/*': [],
    [`createdSince=${b.createdAt}`]: [b],
    [`createdBefore=${b.createdAt}&q=invoice`]: [a],
  })) {
    expect([query, await member.ids(`/v1/documents?${query}`)]).toEqual([
      query,
      found.map(({ id }) => id),
    ]);
  }
  expect(await member.get('/v1/documents?field.=5')).toMatchObject(problem(400, 'unknown_field'));
});

it('each download of text or of an output is in the audit trail', async () => {
  const document = await upload('hello');
  for (const path of ['text', 'outputs/page', 'outputs/length']) await settled(document, path);

  const { items } = (await admin.get('/v1/audit-events?action=document.downloaded&order=oldest'))
    .json;

  expect(items).toMatchObject([
    { documentId: document.id, code: 'text' },
    { code: 'output', detail: 'page' },
    { code: 'output', detail: 'length' },
  ]);
});

it('a file is an attachment that no browser runs, and only ever the recorded bytes', async () => {
  const document = await upload('hello');

  const { bytes, headers } = await settled(document, 'outputs/page');
  expect(String(bytes)).toBe('<p>hello');
  expect(headers).toMatchObject({
    'content-type': 'text/html',
    'content-disposition': 'attachment; filename="Invoice-page.bin"',
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
  });
  expect(String((await get(document, 'outputs/page', { range: 'bytes=3-' })).bytes)).toBe('hello');
  const older = new Client(installation.api.url, member.key);
  expect(await older.get(`/v1/documents/${document.id}/outputs/page`)).toMatchObject(
    problem(503, 'storage_unavailable'),
  );

  const { id } = await installation.system.tables.row('output_blob', { document_id: document.id });
  await files().uploadBlockBlob(`${workspace.id}/${id}`, '<p>other', 8);
  expect(await get(document, 'outputs/page')).toMatchObject(
    problem(403, 'content_blocked', { reason: 'integrity_mismatch' }),
  );
});

it('an attempt that lost its lease leaves a blob that is only reserved, for the purge to find', async () => {
  const document = await upload('slow');

  expect(String((await settled(document, 'outputs/page')).bytes)).toBe('<p>slow');

  const names = [];
  for await (const { name } of files().listBlobsFlat({ prefix: workspace.id })) names.push(name);
  expect(names).toHaveLength(2);
  const rows = await installation.system.tables.rows('output_blob', { document_id: document.id });
  expect(rows.map(({ id }) => `${workspace.id}/${id}`).sort()).toEqual(names);
  expect(rows.filter(({ etag }) => etag !== null)).toHaveLength(1);
});

it('what is missing says why', async () => {
  const skipped = await workspace.uploadClean('x');
  const failed = await upload('json');
  const unavailable = (reason) => problem(422, 'output_unavailable', { reason });

  expect(await settled(skipped, 'text')).toMatchObject(
    problem(422, 'text_unavailable', {
      reason: 'too_short',
      detail: 'This version has no text: too_short. It has one byte.',
    }),
  );
  expect(await get(skipped, 'outputs/page')).toMatchObject(unavailable('input_unavailable'));
  expect(await settled(failed, 'outputs/page')).toMatchObject(unavailable('invalid_output'));
  for (const path of ['outputs/other', 'outputs/scan', 'outputs/%00', 'versions/2/text']) {
    expect(await get(failed, path)).toMatchObject(problem(404, 'not_found'));
  }
  const stranger = (await installation.workspace(api)).admin;
  expect((await stranger.get(`/v1/documents/${failed.id}/text`)).status).toBe(404);
});

it('the answer follows the scan, the job and a later finding of malware', async () => {
  const { tables } = installation.system;
  const document = await member.upload('["words"]');
  expect(await get(document, 'text')).toMatchObject(problem(409, 'content_pending'));
  await tables.update('job_kind', { state: 'paused' }, { kind: 'read' });
  await workspace.scan(document);
  expect(await get(document, 'text')).toMatchObject(problem(409, 'text_pending'));
  expect(await get(document, 'outputs/page')).toMatchObject(problem(409, 'output_pending'));
  await tables.update('job_kind', { state: 'enabled' }, { kind: 'read' });
  expect((await settled(document, 'outputs/page')).status).toBe(200);

  await workspace.scan((await admin.post(`/v1/documents/${document.id}/rescan`)).json, MALICIOUS);

  for (const path of ['text', 'versions/1/text', 'versions/1/outputs/page']) {
    expect(await get(document, path)).toMatchObject(
      problem(403, 'content_blocked', { reason: 'malware_found' }),
    );
  }
});

it('a request runs a kind again, through the gate, with one job while that is open', async () => {
  const { tables } = installation.system;
  const document = await member.upload('["words"]');
  const request = (kind, client = member) =>
    client.post(`/v1/documents/${document.id}/outputs/${kind}`);
  expect(await request('length')).toMatchObject(problem(409, 'content_pending'));
  await workspace.scan(document);
  await settled(document, 'outputs/length');

  await tables.update('job_kind', { state: 'paused' }, { kind: 'length' });
  const [first, second] = await Promise.all([request('length'), request('length')]);
  expect(first).toMatchObject({ status: 202, json: { kind: 'length', status: 'queued' } });
  expect(second).toMatchObject({ status: 202, json: { id: first.json.id } });
  await tables.update('job_kind', { state: 'enabled' }, { kind: 'length' });
  await until(
    async () => (await member.get(`/v1/jobs/${first.json.id}`)).json.status === 'succeeded',
  );

  const stranger = (await installation.workspace(api)).admin;
  for (const answer of [request('scan'), request('%00'), request('length', stranger)]) {
    expect(await answer).toMatchObject(problem(404, 'not_found'));
  }
  await workspace.scan((await admin.post(`/v1/documents/${document.id}/rescan`)).json, MALICIOUS);
  expect(await request('length')).toMatchObject(
    problem(403, 'content_blocked', { reason: 'malware_found' }),
  );
});

it('a member can list the kinds that make outputs, and see which can be requested', async () => {
  const { member } = await installation.workspace();
  const { tables } = installation.system;
  await tables.update('job_kind', { state: 'disabled' }, { kind: 'page' });
  const { items } = (await member.get('/v1/kinds')).json;
  await tables.update('job_kind', { state: 'enabled' }, { kind: 'page' });

  expect(items).toEqual(
    expect.arrayContaining([
      { kind: 'page', output: 'file', requestable: false },
      { kind: 'read', output: 'text', requestable: true },
    ]),
  );
});

it('a preview that is shown again and again is in the audit trail once', async () => {
  const document = await upload('one');
  await settled(document, 'outputs/length');
  await member.post(`/v1/documents/${document.id}/outputs/preview`);
  await settled(document, 'outputs/preview');
  for (const kind of ['preview', 'length']) await get(document, `outputs/${kind}`);

  const downloads = { action: 'document.downloaded', document_id: document.id };
  const events = await installation.system.tables.rows('event', downloads);
  expect(events.map(({ reason }) => reason).sort()).toEqual(['length', 'length', 'preview']);
});
