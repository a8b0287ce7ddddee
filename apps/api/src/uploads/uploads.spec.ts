import { createHash, randomBytes } from 'node:crypto';
import { until } from '@mailroom/testing';
import { form, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';

const LIMIT = 9 * 1024 * 1024;
const UPLOAD = '/v1/documents?name=a.txt';
const FORM = { 'content-type': 'multipart/form-data; boundary=B' };
const installation = useInstallation({ MAX_UPLOAD_BYTES: `${LIMIT}`, UPLOAD_IDLE_SECONDS: '2' });

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const filePart = (parameters = 'filename="a.txt"') =>
  `--B\r\nContent-Disposition: form-data; name="file"; ${parameters}\r\n\r\n`;
const formAround = (bytes, parameters?, encoding: BufferEncoding = 'utf8') =>
  Buffer.concat([Buffer.from(filePart(parameters), encoding), bytes, Buffer.from('\r\n--B--\r\n')]);
const chunked = (bytes) => new Blob([bytes]).stream();

let workspace, member;
beforeEach(async () => ({ member } = workspace = await installation.workspace()));

async function expectNothingStored() {
  expect(await workspace.rowCount()).toBe(0);
  expect(await workspace.blobNames()).toEqual([]);
}

describe('an upload', () => {
  it('is answered 202 with the pending document and where to find it', async () => {
    const { status, headers, json } = await member.post(UPLOAD, 'hello');
    expect(status).toBe(202);
    expect(headers).toMatchObject({ location: `/v1/documents/${json.id}`, etag: '"1"' });
    expect(json).toEqual({
      id: expect.any(String),
      externalId: null,
      name: 'a.txt',
      revision: 1,
      classification: 'Internal',
      tags: [],
      fields: {},
      latestCleanVersion: null,
      parentId: null,
      expiresAt: null,
      legalHold: false,
      createdAt: expect.stringMatching(/^\d{4}-.+T.+Z$/),
      updatedAt: json.createdAt,
      currentVersion: {
        id: expect.any(String),
        number: 1,
        origin: 'upload',
        jobId: expect.any(String),
        size: 5,
        sha256: sha256('hello'),
        contentType: 'text/plain',
        engine: null,
        securityStatus: 'pending',
        reason: null,
        signature: null,
        scannedAt: null,
      },
    });
    expect((await member.get(headers.location)).json).toEqual(json);
  });

  it('takes metadata from the query, a text part or a file part', async () => {
    const metadata = { externalId: 'crm-7', tags: ['b', 'ä'], fields: { a: { nul: '\0' } } };
    const text = JSON.stringify(metadata);
    const answers = await Promise.all([
      member.post(`${UPLOAD}&metadata=${encodeURIComponent(text)}`, 'x'),
      member.post('/v1/documents', form(['metadata', text], ['file', 'x', 'a'])),
      member.post('/v1/documents', form(['metadata', `\uFEFF${text}`, 'm'], ['file', 'x', 'a'])),
    ]);
    for (const answer of answers) expect(answer).toMatchObject({ status: 202, json: metadata });
  });

  it('is typed by its bytes, whatever its name and header say', async () => {
    const headers = { 'content-type': 'image/png' };
    const { json } = await member.post('/v1/documents?name=a.png', '%PDF-1.7\n', headers);
    expect(json.currentVersion.contentType).toBe('application/pdf');
  });

  it('may be empty, and then gets a verdict like any other', async () => {
    const raw = await member.upload('');
    const inForm = await member.post('/v1/documents', form(['file', '', 'a.txt']));
    expect([raw, inForm.json]).toMatchObject(Array(2).fill({ currentVersion: { size: 0 } }));
    await workspace.scan(raw, { status: 'unscannable', reason: 'empty' });
    expect((await member.get(`/v1/documents/${raw.id}`)).json.currentVersion.reason).toBe('empty');
  });

  it('is invited with 100 Continue only once its head is found good', async () => {
    const head = { expect: '100-continue', 'content-length': 2 };
    const good = member.begin(`POST ${UPLOAD}`, head);
    await until(() => good.received.startsWith('HTTP/1.1 100'));
    expect(await good.write('hi').answer).toMatchObject({ status: 202 });

    const refused = [
      member.begin(`POST ${UPLOAD}`, { ...head, authorization: 'Bearer wrong' }),
      member.begin(`POST ${UPLOAD}`, { ...head, 'content-length': LIMIT + 1 }),
      member.begin('POST /v1/documents', head),
    ];
    await Promise.all(refused.map(({ answer }) => answer));
    expect(refused.map(({ received }) => received.slice(9, 12))).toEqual(['401', '413', '400']);
  });

  it('is not refused for an expectation that HTTP does not define', async () => {
    const request = member.begin(`POST ${UPLOAD}`, { expect: 'haste', 'content-length': 2 });
    expect(await request.write('hi').answer).toMatchObject({ status: 202 });
  });
});

describe.each([
  ['a raw body', (bytes) => member.post(UPLOAD, bytes)],
  ['a chunked body', (bytes) => member.post(UPLOAD, chunked(bytes))],
  ['a form', (bytes) => member.post(UPLOAD, formAround(bytes), FORM)],
])('the size limit, on %s,', (_, send) => {
  it('admits a file of exactly that size, stored in several blocks byte for byte', async () => {
    const bytes = randomBytes(LIMIT);
    const { json } = await send(bytes);
    expect(json.currentVersion).toMatchObject({ size: LIMIT, sha256: sha256(bytes) });
    await workspace.scan(json);
    expect(sha256((await member.get(`/v1/documents/${json.id}/content`)).bytes)).toBe(
      sha256(bytes),
    );
  });

  it('refuses one byte more, and stores nothing', async () => {
    expect(await send(Buffer.alloc(LIMIT + 1))).toMatchObject(problem(413, 'too_large'));
    await expectNothingStored();
  });
});

describe('a name', () => {
  it.each([
    ['UTF-8', 'filename="請求書 é.pdf"', 'utf8', '請求書 é.pdf'],
    ['NFD, as macOS sends it', 'filename="Re\u0301sume\u0301.pdf"', 'utf8', 'Résumé.pdf'],
    ['Windows-1252', 'filename="Zo\xeb\x92s.pdf"', 'latin1', 'Zoë’s.pdf'],
    ['filename*', `filename=x; filename*=utf-8''%C3%A9%E2%82%AC.pdf`, 'utf8', 'é€.pdf'],
    ["a browser's escapes", 'filename="a %22b%22 100%.pdf"', 'utf8', 'a "b" 100%.pdf'],
  ] as const)('in %s is stored as NFC', async (_, parameters, encoding, name) => {
    const body = formAround(Buffer.from('x'), parameters, encoding);
    expect((await member.post('/v1/documents', body, FORM)).json.name).toBe(name);
  });

  it('in the query is stored as NFC, and refused with advice if it is not escaped', async () => {
    const unescaped = member.begin('POST /v1/documents?name=é.pdf', { 'content-length': 0 });
    expect(await unescaped.answer).toMatchObject(
      problem(400, 'invalid_request', { detail: expect.stringContaining('percent-encode') }),
    );
    expect((await member.upload('x', 'e\u0301 + 1.pdf')).name).toBe('é + 1.pdf');
  });

  it.each([
    ['a path', '../../etc/passwd'],
    ['a Windows path', 'C:\\Users\\a.pdf'],
    ['only dots', '..'],
    ['a tab', 'a\tb.pdf'],
    ['a NUL', 'a\0.pdf'],
    ['an escape', 'a\u001b[0m.pdf'],
    ['a direction override', 'a\u202efdp.exe'],
    ['1,000 characters', '請'.repeat(1000)],
    ['only spaces', '  '],
  ])('with %s is refused as a name, wherever it is given', async (_, name) => {
    const refusal = problem(400, 'invalid_name');
    const inForm = formAround(Buffer.from('x'), `filename="${name}"`);
    const inQuery = `/v1/documents?name=${encodeURIComponent(name)}`;
    expect(await member.post(inQuery, 'x')).toMatchObject(refusal);
    // A form with a raw control character in a header is malformed before it has a name.
    expect((await member.post('/v1/documents', inForm, FORM)).json).toMatchObject({
      code: expect.stringMatching(/^invalid_(name|multipart)$/),
      detail: expect.stringMatching(/name|header/),
    });
    await expectNothingStored();
    expect(await member.patch((await member.upload()).id, { name })).toMatchObject(refusal);
  });
});

describe('a bad upload stores nothing:', () => {
  const file = ['file', 'x', 'a.txt'] as const;
  const withMetadata = (text) => form(['metadata', text], [...file]);

  it.each(
    [
      ['no name', 400, 'invalid_name', 'x'],
      ['no file part', 400, 'invalid_multipart', form(['metadata', '{}'])],
      ['a file part that is text', 400, 'invalid_multipart', form(['file', 'a.txt'])],
      ['two files', 400, 'invalid_multipart', form([...file], [...file])],
      ['metadata after the file', 400, 'invalid_multipart', form([...file], ['metadata', '{}'])],
      ['an unknown part', 400, 'unknown_field', form(['upload', 'x', 'a.txt'])],
      ['metadata that is not JSON', 400, 'invalid_json', withMetadata('{tags:')],
      ['metadata that is a list', 400, 'invalid_json', withMetadata('[]')],
      ['an unknown field', 400, 'unknown_field', withMetadata('{"securityStatus":"clean"}')],
      ['a field named __proto__', 400, 'unknown_field', withMetadata('{"__proto__":{}}')],
      ['tags that are no list', 400, 'invalid_request', withMetadata('{"tags":"a"}')],
      ['a NUL in a tag', 400, 'invalid_request', withMetadata('{"tags":["\\u0000"]}')],
      ['a numeric externalId', 400, 'invalid_request', withMetadata('{"externalId":7}')],
      ['too much metadata', 413, 'too_large', withMetadata(' '.repeat(70_000))],
      ['no boundary', 400, 'invalid_multipart', 'x', { 'content-type': 'multipart/form-data' }],
      ['an empty form', 400, 'invalid_multipart', '', FORM],
      ['no closing boundary', 400, 'invalid_multipart', `${filePart()}x`, FORM],
      ['half a closing boundary', 400, 'invalid_multipart', `${filePart()}x\r\n--B`, FORM],
      [
        'a long key',
        400,
        'invalid_request',
        form([...file]),
        { 'idempotency-key': 'k'.repeat(256) },
      ],
      ['gzip', 415, 'unsupported_media_type', form([...file]), { 'content-encoding': 'gzip' }],
    ].map(([title, status, code, body, headers]) => ({ title, status, code, body, headers })),
  )('$title', async ({ status, code, body, headers }) => {
    expect(await member.post('/v1/documents', body, headers)).toMatchObject(problem(status, code));
    await expectNothingStored();
  });

  it('a stalled body, raw or in a form', async () => {
    const length = { 'content-length': 1000 };
    const answers = await Promise.all([
      member.begin(`POST ${UPLOAD}`, length).write('x').answer,
      member.begin(`POST ${UPLOAD}`, { ...length, ...FORM }).write(`${filePart()}x`).answer,
    ]);
    expect(answers).toMatchObject(Array(2).fill(problem(408, 'request_stalled')));
    await expectNothingStored();
  });

  it('a body whose chunks are malformed', async () => {
    const request = member.begin(`POST ${UPLOAD}`, { 'transfer-encoding': 'chunked' });
    const answer = await request.write('1\r\nx\r\nnonsense\r\n').answer;
    expect(answer).toMatchObject(problem(400, 'invalid_request'));
    await expectNothingStored();
  });

  it('metadata too long for a URL', async () => {
    const answer = await member.post(`${UPLOAD}&metadata=${'x'.repeat(20_000)}`, 'x');
    expect(answer).toMatchObject(problem(431, 'head_too_large'));
    await expectNothingStored();
  });

  it.each([
    ['raw', {}, ''],
    ['form', FORM, filePart()],
  ])('a client that hangs up in a %s body', async (_, headers, start) => {
    const api = await installation.startApi();
    ({ member } = workspace = await installation.workspace(api));
    const head = { ...headers, expect: '100-continue', 'content-length': 1000 };
    const request = member.begin(`POST ${UPLOAD}`, head);
    await until(() => request.received);
    request.socket.end(`${start}half`);

    await until(() => api.logged('request').length > 0);
    expect(await api.stop('SIGTERM')).toBe(0);
    expect(api.logged('request failed')).toEqual([]);
    await expectNothingStored();
  });
});

describe('an Idempotency-Key', () => {
  const key = { 'idempotency-key': 'once' };

  it('gives the same document again, and stores the bytes once', async () => {
    const first = await member.post(UPLOAD, 'x', key);
    const again = await member.post('/v1/documents', form(['file', 'x', 'a.txt']), key);
    expect(again).toMatchObject({ status: 202, json: first.json });
    expect(await workspace.blobNames()).toHaveLength(1);
  });

  it('is refused with other bytes', async () => {
    await member.post(UPLOAD, 'x', key);
    expect(await member.post(UPLOAD, 'y', key)).toMatchObject(
      problem(422, 'idempotency_key_reused'),
    );
  });

  it('makes one document of a race, and refuses the racers with other bytes', async () => {
    const bodies = [...'xyxyxyxy'];
    const answers = await Promise.all(bodies.map((body) => member.post(UPLOAD, body, key)));
    const { items } = (await member.get('/v1/documents')).json;
    expect(items).toHaveLength(1);
    expect(answers.map(({ json }) => json.id ?? json.code)).toEqual(
      bodies.map((body) =>
        sha256(body) === items[0].currentVersion.sha256 ? items[0].id : 'idempotency_key_reused',
      ),
    );
  });

  it('is not spent by an upload that was refused', async () => {
    await member.post(UPLOAD, `${filePart()}x`, { ...key, ...FORM });
    expect((await member.post(UPLOAD, 'y', key)).status).toBe(202);
  });

  it('counts apart for each workspace and each route', async () => {
    const { id } = (await member.post(UPLOAD, 'x', key)).json;
    const stranger = (await installation.workspace()).member;
    expect((await stranger.post(UPLOAD, 'y', key)).status).toBe(202);

    const numbers = [];
    for (const route of ['versions', 'versions', 'rescan', 'rescan']) {
      const { json } = await workspace.admin.post(`/v1/documents/${id}/${route}`, 'z', key);
      numbers.push(json.currentVersion.number);
    }
    expect(numbers).toEqual([2, 2, 3, 3]);
  });
});

describe('a new version', () => {
  it('advances the revision, keeps the name, and replaces only the metadata it brings', async () => {
    const { id } = await member.upload('1', 'a.txt', { tags: ['old'], fields: { kept: 1 } });
    const body = form(['metadata', '{"tags":["new"]}'], ['file', '22', 'b.txt']);
    expect(await member.post(`/v1/documents/${id}/versions`, body)).toMatchObject({
      status: 202,
      json: {
        id,
        name: 'a.txt',
        revision: 2,
        tags: ['new'],
        fields: { kept: 1 },
        currentVersion: { number: 2, size: 2, securityStatus: 'pending' },
      },
    });
  });

  it('gets a number of its own in a race, and is listed highest first', async () => {
    const path = `/v1/documents/${(await member.upload()).id}/versions`;
    await Promise.all([...'abcd'].map((body) => member.post(path, body)));
    const first = (await member.get(`${path}?limit=3`)).json;
    const second = (await member.get(`${path}?cursor=${first.nextCursor}`)).json;
    expect([...first.items, ...second.items].map(({ number }) => number)).toEqual([5, 4, 3, 2, 1]);
    expect(second.nextCursor).toBeNull();
    expect((await member.get(`${path}/4`)).json).toEqual(first.items[1]);
    expect(await member.get(`${path}/6`)).toMatchObject(problem(404, 'not_found'));
  });
});
