import { randomUUID } from 'node:crypto';
import { parseManifest } from '@mailroom/manifest';
import { Dispatcher } from '@mailroom/outbox';
import { LONG_AGO, until } from '@mailroom/testing';
import { FileOutput, JobHandler, startWorker } from '@mailroom/worker';
import { createKey } from '@mailroom/workspaces';
import { Module } from '@nestjs/common';
import { Client, form, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { MALICIOUS } from '../fixtures/workspace';

const PAGE = 'https://app.example.com';
const GIF = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
const HTML = '<html><script>alert(1)</script>';
const subscribesTo = ['document_version.clean'];
const COPIER = {
  app: 'copier',
  roles: ['mailroom_content_worker'],
  containers: { uploads: ['read'], copy: ['write'] },
  kinds: [
    { kind: 'copy', subscribesTo, output: 'file' },
    { kind: 'size', subscribesTo },
  ],
};

@JobHandler('copy')
class CallsAllPng {
  run = async (job) => new FileOutput(await job.openContent(), 'image/png');
}

@JobHandler('size')
class Size {
  run = async (job) => ({ size: (await job.describeContent()).size });
}

@Module({ providers: [CallsAllPng, Size] })
class Handlers {}

const installation = useInstallation();
const issued = [];
let api, platform, workspace, member, admin;

beforeAll(async () => {
  const { system } = installation;
  system.manifests.push(parseManifest(COPIER));
  await system.provision();
  api = await installation.startApi({
    CORS_ALLOWED_ORIGINS: `http://localhost:4000, ${PAGE}/`,
    MAX_UPLOAD_BYTES: '1000',
    LOG_LEVEL: 'debug',
  });
  platform = new Client(api.url, (await createKey(system.owner, { role: 'platform' })).key);
  system.onClose(await startWorker(await system.context('copier'), Handlers));
  const stopping = new AbortController();
  const dispatching = new Dispatcher(await system.context('dispatcher')).run(stopping.signal);
  system.onClose(() => (stopping.abort(), dispatching));
});
beforeEach(async () => ({ member, admin } = workspace = await installation.workspace(api)));

const ask = (path, terms) => member.post(path, JSON.stringify({ expiresIn: 600, ...terms }));
async function make(path, terms) {
  const { status, json } = await ask(path, terms);
  expect([status, json.detail]).toEqual([201, undefined]);
  issued.push(json.url);
  return { ...json, path: json.url.slice(api.url.length) };
}
const uploadLink = (terms?) => make('/v1/upload-links', terms);
const downloadLink = ({ id }, terms?) => make(`/v1/documents/${id}/links`, terms);

const holder = () => new Client(api.url, 'none');
const get = ({ path }, headers?) => holder().get(path, headers);
const send = ({ path }, content = 'bytes', headers?) =>
  holder().post(path, form(['file', content, 'a.txt']), headers);

/** An upload of four bytes that has passed the link's checks, and has yet to send them. */
async function begin({ path }) {
  const request = holder().begin(`POST ${path}?name=a.txt`, {
    'content-length': 4,
    expect: '100-continue',
  });
  await until(() => request.received.includes('100 Continue'));
  return request;
}

describe('an upload link', () => {
  it('makes the document that it named, and tells its holder only what was sent', async () => {
    const link = await uploadLink({ externalId: 'ticket 7 – é' });
    expect((await member.get(`/v1/documents/${link.documentId}`)).status).toBe(404);

    const answer = await fetch(link.url, {
      method: 'POST',
      body: form(['file', 'hi', '請求.txt']),
    });
    const { json: document } = await member.get(`/v1/documents/${link.documentId}`);
    expect(document).toMatchObject({ name: '請求.txt', externalId: 'ticket 7 – é' });
    const { size, sha256, contentType } = document.currentVersion;
    expect([answer.status, await answer.json()]).toEqual([
      202,
      { id: document.id, name: document.name, size, sha256, contentType },
    ]);
    await workspace.scan(document);
    expect(String((await member.get(`/v1/documents/${document.id}/content`)).bytes)).toBe('hi');
  });

  it('stays used, even once its document is deleted, and then stores nothing', async () => {
    const link = await uploadLink();
    await send(link);
    expect(await send(link)).toMatchObject(problem(409, 'link_used'));
    await admin.delete(`/v1/documents/${link.documentId}`);
    expect(await send(link)).toMatchObject(problem(409, 'link_used'));
    expect(await workspace.blobNames()).toHaveLength(1);
  });

  it('makes one document of uploads that race', async () => {
    const link = await uploadLink();
    const racers = await Promise.all([begin(link), begin(link), begin(link)]);
    const answers = await Promise.all(racers.map((one, n) => one.write(`no.${n}`).answer));

    const [won, ...lost] = answers.sort((one, other) => one.status - other.status);
    expect(lost).toMatchObject([problem(409, 'link_used'), problem(409, 'link_used')]);
    expect((await member.get('/v1/documents')).json.items).toMatchObject([
      { id: link.documentId, currentVersion: { number: 1, sha256: won.json.sha256 } },
    ]);
  });

  it('is not spent by an upload that breaks off or is refused', async () => {
    const link = await uploadLink({ maxBytes: 4 });
    (await begin(link)).write('ha').socket.destroy();
    await until(() => api.logged('request').some(({ status }) => status === 499));
    const post = (query, body) => holder().post(link.path + query, body);

    expect(await send(link, '12345')).toMatchObject(problem(413, 'too_large'));
    expect(await post('?name=a', '12345')).toMatchObject(problem(413, 'too_large'));
    expect(await post('', '1234')).toMatchObject(problem(400, 'invalid_name'));
    expect(await workspace.rowCount()).toBe(0);
    expect((await send(link, '1234')).status).toBe(202);
  });

  it("gives no right to label the document, to hear its verdict, or to pass the API's limit", async () => {
    const link = await uploadLink({ maxBytes: 5000 });
    const labelled = form(['metadata', '{"tags":["approved"]}'], ['file', 'x', 'a.txt']);
    expect(await holder().post(link.path, labelled)).toMatchObject(problem(400, 'unknown_field'));
    for (const query of ['?metadata={}', '?wait=5']) {
      expect(await send({ path: link.path + query })).toMatchObject(problem(400, 'unknown_field'));
    }
    expect(link.maxBytes).toBe(1000);
    expect(await send(link, 'x'.repeat(1001))).toMatchObject(problem(413, 'too_large'));
  });
});

it('revoking a key ends the links that it made, and no others', async () => {
  const document = await workspace.uploadClean('bytes');
  const lasting = await downloadLink(document);
  const keys = `/v1/workspaces/${(await member.get('/v1/me')).json.workspace.id}/keys`;
  const { json: stolen } = await platform.post(keys, JSON.stringify({ role: 'member' }));
  member = new Client(api.url, stolen.key);
  const download = await downloadLink(document);
  const upload = await uploadLink();
  expect((await get(download)).status).toBe(200);

  await platform.delete(`${keys}/${stolen.id}`);
  expect(await get(download)).toMatchObject(problem(403, 'link_invalid'));
  expect(await send(upload)).toMatchObject(problem(403, 'link_invalid'));
  expect((await get(lasting)).status).toBe(200);
});

describe('a download link', () => {
  it('passes the gate on every request', async () => {
    const document = await member.upload('bytes');
    const link = await downloadLink(document);
    expect(await get(link)).toMatchObject(problem(409, 'content_pending'));
    await workspace.scan(document);
    expect(await (await fetch(link.url)).text()).toBe('bytes');
    expect(String((await get(link, { range: 'bytes=1-2' })).bytes)).toBe('yt');

    await workspace.scan((await admin.post(`/v1/documents/${document.id}/rescan`)).json, MALICIOUS);
    expect(await get(link)).toMatchObject(problem(403, 'content_blocked'));
    await admin.delete(`/v1/documents/${document.id}`);
    expect(await get(link)).toMatchObject(problem(404, 'not_found'));
  });

  it('never gives a version that came after it', async () => {
    const document = await workspace.uploadClean('first');
    const early = await downloadLink(document);
    await workspace.scan((await member.post(`/v1/documents/${document.id}/versions`, 'next')).json);
    const links = [
      early,
      await downloadLink(document),
      await downloadLink(document, { version: 1 }),
    ];
    const answers = await Promise.all(links.map((link) => get(link)));
    expect(answers.map(({ bytes }) => String(bytes))).toEqual(['first', 'next', 'first']);
  });

  it.each([
    ['image/gif', 'inline', GIF],
    ['application/pdf', 'inline', '%PDF-1.4\n'],
    ['text/html', 'attachment', HTML],
    ['image/svg+xml', 'attachment', '<svg xmlns="http://www.w3.org/2000/svg"/>'],
    ['text/plain', 'attachment', 'GIF is a format.'],
  ])('sends %s as %s, whatever its name or its worker says', async (type, disposition, bytes) => {
    const document = await workspace.uploadClean(bytes, 'photo.png');
    const headersOf = async (terms) => {
      const link = await downloadLink(document, terms);
      return (
        await until(async () => ((answer) => answer.status === 200 && answer)(await get(link)))
      ).headers;
    };
    const disposed = (as) => ({ 'content-disposition': expect.stringMatching(`^${as};`) });

    expect(await headersOf({})).toMatchObject(disposed('attachment'));
    expect(await headersOf({ disposition: 'inline' })).toMatchObject({
      ...disposed(disposition),
      'content-type': type,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-store',
    });
    expect(await headersOf({ disposition: 'inline', output: 'copy' })).toMatchObject({
      ...disposed(disposition),
      'content-type': disposition === 'inline' ? type : 'image/png',
    });
    expect(await headersOf({ disposition: 'inline', output: 'size' })).toMatchObject({
      'content-disposition': 'attachment',
    });
  });

  it("is not made for what does not exist, or is another workspace's", async () => {
    const { id } = await member.upload();
    const theirs = await (await installation.workspace(api)).member.upload();
    for (const [target, terms] of [
      [randomUUID()],
      [theirs.id],
      [id, { version: 2 }],
      [id, { output: 'none' }],
    ]) {
      expect(await ask(`/v1/documents/${target}/links`, terms)).toMatchObject(
        problem(404, 'not_found'),
      );
    }
  });
});

describe('either link', () => {
  async function both(terms?) {
    const document = await workspace.uploadClean();
    return [await uploadLink(terms), await downloadLink(document, terms)];
  }
  async function expectRefused([upload, download], status, code) {
    for (const answer of [
      await send(upload, 'x', { origin: PAGE }),
      await get(download, { origin: PAGE }),
    ]) {
      expect(answer).toMatchObject(problem(status, code));
      expect(answer.headers['access-control-allow-origin']).toBe(PAGE);
    }
  }

  it('is refused once it has expired', async () => {
    const links = await both({ expiresIn: 1 });
    await until(() => Date.now() > Date.parse(links[1].expiresAt));
    await expectRefused(links, 410, 'link_expired');
  });

  it('is refused if it is altered, or used as the other kind', async () => {
    const [upload, download] = await both();
    const cut = ({ path }) => ({ path: path.slice(0, -1) });
    await expectRefused([cut(upload), cut(download)], 403, 'link_invalid');
    const as = (kind, { path }) => ({ path: path.replace(/(up|down)load/, kind) });
    await expectRefused([as('upload', download), as('download', upload)], 403, 'link_invalid');
  });

  it('is refused while its workspace is suspended, even in mid-upload, and once it is deleted', async () => {
    const links = await both();
    const path = `/v1/workspaces/${workspace.id}`;
    const underWay = await begin(links[0]);

    await platform.send('PATCH', path, '{"suspended":true}', {
      'content-type': 'application/json',
    });
    expect(await underWay.write('late').answer).toMatchObject(problem(403, 'workspace_suspended'));
    await expectRefused(links, 403, 'workspace_suspended');

    await platform.send('PATCH', path, '{"suspended":false}', {
      'content-type': 'application/json',
    });
    expect([(await send(links[0])).status, (await get(links[1])).status]).toEqual([202, 200]);
    await installation.system.tables.update(
      'workspace',
      { deleted_at: LONG_AGO },
      { id: workspace.id },
    );
    await expectRefused(links, 403, 'workspace_deleted');
  });

  it.each([
    { expiresIn: null },
    { expiresIn: '60' },
    { expiresIn: 0 },
    { expiresIn: 604_801 },
    { maxBytes: 1.5 },
  ])('is not made with %j', async (terms) => {
    const detail = expect.stringContaining(Object.keys(terms)[0]);
    expect(await ask('/v1/upload-links', terms)).toMatchObject(
      problem(400, 'invalid_request', { detail }),
    );
  });

  it('has CORS for the listed origins alone, and no other route has any', async () => {
    const [upload, download] = await both();
    const cors = ({ headers }) =>
      Object.fromEntries(
        Object.entries(headers).filter(([name]) => name.startsWith('access-control')),
      );
    const preflight = (path, origin) =>
      holder().send('OPTIONS', path, undefined, {
        origin,
        'access-control-request-headers': 'x-requested-with',
      });

    expect(cors(await preflight(upload.path, PAGE))).toMatchObject({
      'access-control-allow-origin': PAGE,
      'access-control-allow-headers': 'x-requested-with',
    });
    for (const answer of [
      await preflight(upload.path, `${PAGE}.example.net`),
      await get(download, { origin: 'null' }),
      await preflight('/v1/upload-links', PAGE),
      await member.get('/v1/documents', { origin: PAGE }),
    ]) {
      expect(cors(answer)).toEqual({});
    }
  });

  it('reaches no log or metric, whole or in part', async () => {
    const [upload, download] = await both();
    for (const { path } of [upload, download]) {
      for (const wrong of [path, `${path}%`, `${path}/more`]) {
        for (const method of ['GET', 'POST', 'PUT', 'OPTIONS']) await holder().send(method, wrong);
      }
    }
    const last = (await get(download)).headers['x-correlation-id'];
    await until(() => api.output.includes(last));

    const seen = api.output + (await (await fetch(`${api.operationsUrl}/metrics`)).text());
    expect(seen).toContain('route="/v1/links/download/:token"');
    const pieces = issued.flatMap((url) => url.split('/').at(-1).match(/.{12}/g));
    expect(pieces.filter((piece) => seen.includes(piece))).toEqual([]);
  });
});
