import { randomUUID } from 'node:crypto';
import { LONG_AGO, until } from '@mailroom/testing';
import { createKey, revokeKey } from '@mailroom/workspaces';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { ENGINE, MALICIOUS } from '../fixtures/workspace';

const installation = useInstallation();

let workspace, member, admin;
beforeEach(async () => ({ member, admin } = workspace = await installation.workspace()));

const read = async ({ id }) => (await member.get(`/v1/documents/${id}`)).json;

describe('a key', () => {
  const listWith = (key) => new Client(member.url, key).get('/v1/documents');

  it('is needed, and must be known', async () => {
    const missing = await member.get('/v1/documents', { authorization: '' });
    expect(missing).toMatchObject(problem(401, 'key_missing'));
    expect(missing.headers['www-authenticate']).toBe('Bearer');
    expect(await listWith('mr_unknown')).toMatchObject(problem(401, 'key_invalid'));
  });

  it('stops working as soon as it is revoked', async () => {
    const { owner } = installation.system;
    const { id, key } = await createKey(owner, { workspaceId: workspace.id, role: 'admin' });
    expect((await listWith(key)).status).toBe(200);
    await revokeKey(owner, id);
    expect(await listWith(key)).toMatchObject(problem(401, 'key_revoked'));
  });

  it('of the platform reaches no document', async () => {
    const { key } = await createKey(installation.system.owner, { role: 'platform' });
    expect(await listWith(key)).toMatchObject(problem(403, 'workspace_key_required'));
  });

  it('of a member cannot classify or rescan', async () => {
    const document = await member.upload();
    const answers = [
      await member.patch(document.id, { name: 'b', classification: 'Public' }),
      await member.patch(document.id, { classification: null }),
      await member.post(`/v1/documents/${document.id}/rescan`),
    ];
    expect(answers).toMatchObject(Array(3).fill(problem(403, 'admin_required')));
    expect(await read(document)).toEqual(document);
  });

  it("of another workspace finds this one's ids as unknown as any", async () => {
    const document = await workspace.uploadClean();
    const stranger = (await installation.workspace()).admin;
    const tryAll = async (id, jobId) => {
      const path = `/v1/documents/${id}`;
      const reads = [
        '',
        '?wait=300',
        '/content',
        '/versions',
        '/versions/1',
        '/versions/1/content',
      ];
      const answers = await Promise.all([
        ...reads.map((rest) => stranger.get(path + rest)),
        stranger.post(`${path}/versions`, 'x'),
        stranger.post(`${path}/rescan`),
        stranger.patch(id, { name: 'taken' }),
        stranger.get(`/v1/jobs/${jobId}`),
      ]);
      return answers.map(({ status, json }) => [status, json?.detail]);
    };

    const foreign = await tryAll(document.id, document.currentVersion.jobId);
    expect(foreign).toEqual(await tryAll(randomUUID(), randomUUID()));
    expect(foreign.map(([status]) => status)).toEqual(Array(10).fill(404));
    expect(await stranger.ids('/v1/documents?q=notes')).toEqual([]);
    expect(await stranger.ids(`/v1/jobs?documentId=${document.id}`)).toEqual([]);
    expect((await read(document)).revision).toBe(1);
  });
});

it.each([
  ['/v1/documents/7', 400, 'invalid_id'],
  ['/v1/documents/%00', 400, 'invalid_id'],
  ['/v1/documents/%E0%A4%A', 400, 'invalid_request'],
  ['/v1/documents/ID/versions/0', 400, 'invalid_id'],
  ['/v1/documents/ID/versions/99999999999/content', 400, 'invalid_id'],
  ['/v1/documents/ID/versions?cursor=!', 400, 'invalid_cursor'],
  ['/v1/documents/ID?wait=-1', 400, 'invalid_request'],
  ['/v1/documents?cursor=nonsense', 400, 'invalid_cursor'],
  ['/v1/documents?limit=0', 400, 'invalid_request'],
  ['/v1/documents?limit=1001', 400, 'invalid_request'],
  ['/v1/documents?securityStatus=safe', 400, 'invalid_request'],
  ['/v1/documents?tag=a&tag=b', 400, 'invalid_request'],
  ['/v1/documents?tag=%00', 400, 'invalid_request'],
  ['/v1/documents?externalId=%00', 400, 'invalid_request'],
  ['/v1/documents?updatedSince=2026-02-30', 400, 'invalid_request'],
  ['/v1/documents?updatedSince=2026-03-01T09:30:00', 400, 'invalid_request'],
  ['/v1/documents?tags=a', 400, 'unknown_field'],
  ['/v1/jobs/7', 400, 'invalid_id'],
  ['/v1/jobs?documentId=7', 400, 'invalid_id'],
  ['/v1/jobs?status=done', 400, 'invalid_request'],
  ['/v1/jobs?kind=%00', 400, 'invalid_request'],
  ['/v1/nothing', 404, 'not_found'],
])('GET %s answers %i %s', async (path, status, code) => {
  const id = path.includes('ID') ? (await member.upload()).id : '';
  expect(await member.get(path.replace('ID', id))).toMatchObject(problem(status, code));
});

describe('the list', () => {
  const find = (query) => member.ids(`/v1/documents?${query}`);

  it.each(['documents', 'jobs'])('of %s pages through ties and new rows', async (list) => {
    await Promise.all([...'abcde'].map((body) => member.upload(body)));
    const table = list.slice(0, -1);
    const mine = { workspace_id: workspace.id };
    await installation.system.tables.update(table, { created_at: LONG_AGO }, mine);
    const newest = await member.upload();
    const all = await member.ids(`/v1/${list}`);
    expect(all).toHaveLength(6);
    expect([newest.id, newest.currentVersion.jobId]).toContain(all[0]);

    const pages = [];
    for (let cursor = ''; cursor !== null; await member.upload()) {
      const { json } = await member.get(`/v1/${list}?limit=2&cursor=${cursor}`);
      pages.push(json.items.map(({ id }) => id));
      cursor = json.nextCursor;
    }
    expect(pages).toEqual([all.slice(0, 2), all.slice(2, 4), all.slice(4)]);
  });

  it('is narrowed by each filter, and by several at once', async () => {
    const a = await member.upload('a', 'Résumé_2026.pdf', { tags: ['é'], externalId: 'x/1' });
    const b = await member.upload('b', 'Invoice請求書.pdf', { tags: ['other'] });
    await workspace.scan(b, MALICIOUS);

    expect(await find('securityStatus=pending')).toEqual([a.id]);
    expect(await find('securityStatus=malicious')).toEqual([b.id]);
    expect(await find('tag=e\u0301')).toEqual([a.id]);
    expect(await find('externalId=x/1')).toEqual([a.id]);
    expect(await find('q=RESUM+2026')).toEqual([a.id]);
    expect(await find('q=請求')).toEqual([b.id]);
    expect(await find('q=invoice')).toEqual([b.id]);
    expect(await find('q=pdf&tag=other')).toEqual([b.id]);
    expect(await find('q=resume+invoice')).toEqual([]);
    expect(await find('q=%25%00')).toEqual([]);
  });

  it('counts a verdict and an edit as updates', async () => {
    const [scanned, edited] = await Promise.all([...'abc'].map((body) => member.upload(body)));
    const mine = { workspace_id: workspace.id };
    await installation.system.tables.update('document', { updated_at: LONG_AGO }, mine);
    await workspace.scan(scanned);
    await member.patch(edited.id, { tags: ['a'] });

    const updated = await find('updatedSince=2001-01-01');
    expect(updated.sort()).toEqual([scanned.id, edited.id].sort());
    expect(await find('updatedSince=2000-01-01T01:00:00+01:00')).toHaveLength(3);
  });
});

describe('a patch', () => {
  it('merges fields, replaces tags, and leaves the rest', async () => {
    const fields = { kept: 1, gone: 2, deep: { a: 1, b: 2 } };
    const { id } = await member.upload('x', 'a.txt', { tags: ['a'], fields });
    const patch = { tags: ['c', 'b', 'c'], fields: { gone: null, deep: { b: null, c: [3] } } };
    const { json, headers } = await member.patch(id, patch, { 'content-type': 'application/json' });
    expect(json).toMatchObject({ name: 'a.txt', tags: ['c', 'b'], revision: 2 });
    expect(json.fields).toEqual({ kept: 1, deep: { a: 1, c: [3] } });
    expect(headers.etag).toBe('"2"');
  });

  it('resets what it sets to null', async () => {
    const { id } = await member.upload('x', 'a.txt', { tags: ['a'], fields: { a: 1 } });
    const classified = await admin.patch(id, { classification: 'Restricted' });
    expect(classified.json.classification).toBe('Restricted');
    const { json } = await admin.patch(id, { classification: null, tags: null, fields: null });
    expect([json.classification, json.tags, json.fields]).toEqual(['Internal', [], {}]);
  });

  it('that renames makes the document findable by the new name alone', async () => {
    const { id } = await member.upload('x', 'before.txt');
    await member.patch(id, { name: 'after.txt' });
    expect(await member.ids('/v1/documents?q=after')).toEqual([id]);
    expect(await member.ids('/v1/documents?q=before')).toEqual([]);
  });

  it('that changes nothing keeps the revision', async () => {
    const document = await member.upload('x', 'a.txt', { tags: ['a'], fields: { a: 1 } });
    const same = { name: 'a.txt', tags: ['a'], fields: { a: 1, absent: null } };
    expect((await member.patch(document.id, same)).json).toEqual(document);
  });

  it('wins alone among those that race with one If-Match', async () => {
    const { id } = await member.upload();
    const answers = await Promise.all(
      [...'abcdef'].map((name) => member.patch(id, { name }, { 'if-match': '"1"' })),
    );
    const losers = answers.filter(({ status }) => status !== 200);
    expect(losers).toMatchObject(Array(5).fill(problem(412, 'revision_mismatch')));
  });

  it.each(['"1"', 'W/"1"', '"9", "1"', '*'])('passes If-Match: %s after a verdict', async (tag) => {
    const { id } = await workspace.uploadClean();
    expect((await member.patch(id, { name: 'b' }, { 'if-match': tag })).status).toBe(200);
  });

  it('loses no edit in a race without If-Match', async () => {
    const document = await member.upload();
    const names = [...'abcdefgh'];
    await Promise.all(names.map((name) => member.patch(document.id, { fields: { [name]: 1 } })));
    const { fields, revision } = await read(document);
    expect([Object.keys(fields).sort(), revision]).toEqual([names, 9]);
  });

  it('cannot grow the fields past their limit in steps', async () => {
    const { id } = await member.upload();
    const add = (name) => member.patch(id, { fields: { [name]: 'x'.repeat(20_000) } });
    expect((await add('a')).status).toBe(200);
    expect(await add('b')).toMatchObject(problem(400, 'invalid_request'));
  });

  it.each([
    ['broken JSON', '{"name":', 400, 'invalid_json'],
    ['no body', '', 400, 'invalid_json'],
    ['null', 'null', 400, 'invalid_json'],
    ['Latin-1', Buffer.from('{"name":"é"}', 'latin1'), 400, 'invalid_json'],
    ['an unknown field', '{"revision":9}', 400, 'unknown_field'],
    ['a null name', '{"name":null}', 400, 'invalid_name'],
    ['half a surrogate pair', '{"tags":["\\ud800"]}', 400, 'invalid_request'],
    ['an unknown classification', '{"classification":"Secret"}', 400, 'invalid_request'],
    ['a number that would be rounded', '{"fields":{"a":9007199254740993}}', 400, 'invalid_request'],
    [
      'deep nesting',
      `{"fields":{"a":${'['.repeat(9e3)}${']'.repeat(9e3)}}}`,
      400,
      'invalid_request',
    ],
    ['too many bytes', ' '.repeat(70_000), 413, 'too_large'],
  ])('with %s is refused', async (_, body, status, code) => {
    const document = await member.upload();
    const type = { 'content-type': 'application/json' };
    const answer = await admin.send('PATCH', `/v1/documents/${document.id}`, body, type);
    expect(answer).toMatchObject(problem(status, code));
    expect(await read(document)).toEqual(document);
  });

  it('of another media type is refused', async () => {
    const type = { 'content-type': 'application/json-patch+json' };
    const answer = await member.patch((await member.upload()).id, [], type);
    expect(answer).toMatchObject(problem(415, 'unsupported_media_type'));
  });
});

describe('a verdict', () => {
  it('is never hidden behind a 304', async () => {
    const { id } = await workspace.uploadClean();
    for (const tag of ['"1"', '*']) {
      const { answer } = member.begin(`GET /v1/documents/${id}`, { 'if-none-match': tag });
      expect(await answer).toMatchObject({
        status: 200,
        headers: { etag: '"1"' },
        json: {
          latestCleanVersion: 1,
          currentVersion: { securityStatus: 'clean', engine: ENGINE },
        },
      });
    }
  });

  it('ends the waits for it, on a POST and on a GET, and no other wait', async () => {
    const other = await member.upload();
    const otherWait = member.get(`/v1/documents/${other.id}?wait=300`);
    const posted = member.post('/v1/documents?name=waited.txt&wait=300', 'x');
    const id = await until(async () => (await member.ids('/v1/documents?q=waited'))[0]);
    const got = member.get(`/v1/documents/${id}?wait=300`);
    await workspace.scan(await read({ id }), MALICIOUS);

    const currentVersion = { securityStatus: 'malicious', signature: 'Test.Signature' };
    expect(await posted).toMatchObject({ status: 202, json: { currentVersion } });
    expect(await got).toMatchObject({ status: 200, json: { currentVersion } });
    await workspace.scan(other);
    expect((await otherWait).json.currentVersion.securityStatus).toBe('clean');
  });

  it('that is late leaves a wait with the document as it stands', async () => {
    const document = await member.upload();
    await workspace.beginScan(document);
    const { status, json } = await member.get(`/v1/documents/${document.id}?wait=0.1`);
    expect([status, json.currentVersion.securityStatus]).toEqual([200, 'scanning']);
  });
});

describe('a job', () => {
  it("carries its upload's correlation id", async () => {
    const { json, headers } = await member.post('/v1/documents?name=a.txt', 'x');
    expect((await member.get(`/v1/jobs/${json.currentVersion.jobId}`)).json).toMatchObject({
      kind: 'scan',
      status: 'queued',
      attempts: 0,
      maxAttempts: 5,
      lastError: null,
      documentId: json.id,
      correlationId: headers['x-correlation-id'],
    });
  });

  it('is found by status, kind and document', async () => {
    const done = await workspace.uploadClean();
    const queued = await member.upload();
    expect(await member.ids('/v1/jobs?status=succeeded')).toEqual([done.currentVersion.jobId]);
    expect(await member.ids(`/v1/jobs?kind=scan&documentId=${queued.id}`)).toEqual([
      queued.currentVersion.jobId,
    ]);
    expect(await member.ids('/v1/jobs?kind=purge')).toEqual([]);
  });

  it('that was given up is resolved by a rescan, and keeps its history', async () => {
    const document = await member.upload();
    await workspace.giveUpScan(document, 'timeout');
    await admin.post(`/v1/documents/${document.id}/rescan`);
    expect((await member.get('/v1/jobs')).json.items).toMatchObject([
      { status: 'queued', retryOf: document.currentVersion.jobId },
      {
        status: 'needs_attention',
        lastError: { category: 'timeout' },
        resolvedAt: expect.any(String),
      },
    ]);
  });
});

describe('deleting', () => {
  it('takes the document from every route at once, and leaves a purge job', async () => {
    const { id } = await workspace.uploadClean();
    const path = `/v1/documents/${id}`;

    expect((await admin.delete(path)).status).toBe(204);

    const reads = ['', '?wait=30', '/content', '/versions', '/versions/1', '/versions/1/content'];
    const answers = [
      ...(await Promise.all(reads.map((rest) => member.get(path + rest)))),
      await member.post(`${path}/versions`, 'more'),
      await member.patch(id, { name: 'b' }),
      await admin.post(`${path}/rescan`),
      await admin.delete(path),
    ];
    expect(answers).toMatchObject(Array(10).fill(problem(404, 'not_found')));
    expect(await member.ids('/v1/documents')).toEqual([]);
    expect(await member.ids(`/v1/jobs?kind=purge&documentId=${id}`)).toHaveLength(1);
  });

  it('needs an admin of its own workspace', async () => {
    const document = await member.upload();
    const path = `/v1/documents/${document.id}`;
    const stranger = await installation.workspace();

    expect(await member.delete(path)).toMatchObject(problem(403, 'admin_required'));
    expect(await stranger.admin.delete(path)).toMatchObject(problem(404, 'not_found'));
    expect(await read(document)).toEqual(document);
  });

  it('ends the wait of a request that wanted its verdict', async () => {
    const { id } = await member.upload();
    const waiting = member.get(`/v1/documents/${id}?wait=300`);
    await member.get(`/v1/documents/${id}?wait=1`);

    await admin.delete(`/v1/documents/${id}`);

    expect(await waiting).toMatchObject(problem(404, 'not_found'));
  });
});
