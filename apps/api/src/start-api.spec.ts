import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import { EXIT_MISCONFIGURED } from '@mailroom/runtime';
import { until } from '@mailroom/testing';
import { form, problem } from './fixtures/client';
import { useInstallation } from './fixtures/installation';

const UPLOAD = '/v1/documents?name=a.txt';
const installation = useInstallation({ LOG_LEVEL: 'debug' });

const getJson = async (url) => (await fetch(url)).json();

describe.each([
  ['database', 'DATABASE_URL'],
  ['storage', 'BLOB_UPLOADS_URL'],
])('when the %s', (dependency, setting) => {
  it.concurrent.each([
    ['is cut off', (proxy) => proxy.cut()],
    ['falls silent', (proxy) => proxy.intercept(() => 'hold')],
  ])('%s, an upload gets 503, and works again afterwards', async (_, fail) => {
    const { api, proxy } = await installation.startApiBehindProxy(setting);
    const workspace = await installation.workspace(api);
    const readiness = () => getJson(`${api.url}/readyz`);
    fail(proxy);

    const answer = await workspace.member.post(UPLOAD, 'x');
    expect(answer).toMatchObject(problem(503, `${dependency}_unavailable`));
    expect(answer.headers['retry-after']).toBe('1');
    expect(await workspace.rowCount()).toBe(0);
    expect(await getJson(`${api.url}/healthz`)).toEqual({ status: 'alive' });

    proxy.cut();
    await until(async () => (await readiness()).waitingFor.includes(dependency));
    proxy.release();
    await until(async () => (await readiness()).status === 'ready');
    expect((await workspace.member.post(UPLOAD, 'x')).status).toBe(202);

    const { DATABASE_URL, BLOB_UPLOADS_URL } = installation.system.credentials.api;
    const signature = new URL(BLOB_UPLOADS_URL).searchParams.get('sig');
    const secrets = [new URL(DATABASE_URL).password, signature, encodeURIComponent(signature)];
    expect(secrets.filter((secret) => api.output.includes(secret))).toEqual([]);
  });
});

describe('the process', () => {
  it('finishes an upload in flight and ends every wait on SIGTERM', async () => {
    const api = await installation.startApi({ DRAIN_SECONDS: '600' });
    const { member } = await installation.workspace(api);
    const unused = connect(Number(new URL(api.url).port), '127.0.0.1').on('error', () => undefined);
    const waiting = member.post(`${UPLOAD}&wait=300`, 'x');
    const inFlight = member.begin(`POST ${UPLOAD}`, {
      expect: '100-continue',
      'content-length': 4,
    });
    await until(() => inFlight.received && api.logged('version accepted').length > 0);
    inFlight.write('ab');

    const exitCode = api.stop('SIGTERM');
    expect(await waiting).toMatchObject({
      status: 202,
      json: { currentVersion: { securityStatus: 'pending' } },
    });
    expect((await getJson(`${api.operationsUrl}/readyz`)).status).toBe('draining');
    expect(await inFlight.write('cd').answer).toMatchObject({
      status: 202,
      headers: { connection: 'close' },
      json: { currentVersion: { size: 4 } },
    });
    // A connection that never sent a request, as a load balancer keeps, does not hold it up.
    await until(() => unused.closed);
    expect(await exitCode).toBe(0);
  });

  it('outlives a fault in the query that all waits share', async () => {
    const { api, system } = installation;
    const { member } = await installation.workspace();
    const waiting = member.post(`${UPLOAD}&wait=300`, 'x');
    const id = await until(async () => (await member.ids('/v1/documents'))[0]);
    await member.get(`/v1/documents/${id}`);

    const grant = system.server.grantExecute('read_documents', 'mailroom_api');
    await system.owner.query(grant.replace('GRANT', 'REVOKE').replace(' TO ', ' FROM '));
    await waiting.finally(() => system.owner.query(grant));
    expect(await getJson(`${api.url}/healthz`)).toEqual({ status: 'alive' });
  });

  it.each([
    ['MAX_UPLOAD_BYTES', '2GB'],
    ['DATABASE_URL', 'localhost'],
  ])('refuses to start on a bad %s, and names it', async (name, value) => {
    const api = installation.spawnApi({ [name]: value });
    expect(await api.exitCode).toBe(EXIT_MISCONFIGURED);
    expect(api.output).toContain(`${name} must`);
  });

  it('logs each request by its correlation id, and nothing that a client sent', async () => {
    const { api } = installation;
    const workspace = await installation.workspace();
    const { member } = workspace;
    const { id } = await workspace.uploadClean('PRIVATE', 'PRIVATE.txt');
    const answers = [
      await member.post('/v1/documents', form(['metadata', 'PRIVATE'], ['file', 'x', 'PRIVATE'])),
      await member.post('/v1/documents?name=PRIVATE/PRIVATE', 'PRIVATE'),
      await member.patch(id, { tags: ['PRIVATE'], fields: { PRIVATE: 1 } }),
      await member.get(`/v1/documents/${id}/content`),
      await member.get('/v1/documents?q=PRIVATE'),
      await member.get('/v1/documents/PRIVATE%'),
      await member.get('/PRIVATE'),
      await member.get('/v1/documents', { authorization: 'Bearer PRIVATE' }),
      await member.get(`/v1/documents?q=${'PRIVATE'.repeat(3000)}`),
    ];
    await until(() =>
      answers.every(({ headers }) => api.output.includes(headers['x-correlation-id'])),
    );
    expect(api.output).not.toMatch(/private/i);
    expect(api.output).not.toContain(member.key);
  });

  it('serves health without a key, and metrics on the operations port alone', async () => {
    const { url, operationsUrl } = installation.api;
    const { member } = await installation.workspace();
    await member.get(`/v1/documents/${(await member.upload()).id}`);
    for (const base of [url, operationsUrl]) {
      expect(await getJson(`${base}/healthz`)).toEqual({ status: 'alive' });
      expect(await getJson(`${base}/readyz`)).toEqual({ status: 'ready', waitingFor: [] });
    }
    expect(await (await fetch(`${operationsUrl}/metrics`)).text()).toContain(
      'mailroom_http_request_seconds_count{method="GET",route="/v1/documents/:id",status="200"}',
    );
    expect((await fetch(`${url}/metrics`)).status).toBe(404);
  });
});

test('the OpenAPI document says truly which key each route needs', async () => {
  const { url } = installation.api;
  const { member } = await installation.workspace();
  const { paths } = await getJson(`${url}/openapi.json`);
  const described = {};
  const seen = {};
  for (const [template, methods] of Object.entries(paths)) {
    const path = template.replace(/\{\w+\}/g, randomUUID());
    for (const [verb, { security = [{ none: [] }] }] of Object.entries(methods)) {
      const method = verb.toUpperCase();
      const keyless = await fetch(url + path, { method });
      const needsKey =
        method === 'HEAD'
          ? keyless.status === 401
          : (await keyless.text()).includes('"key_missing"');
      const { json: keyed } = await member.send(method, path);
      const key = keyed?.code === 'platform_key_required' ? 'platform' : 'bearer';
      seen[`${method} ${template}`] = [needsKey ? key : 'none'];
      described[`${method} ${template}`] = security.flatMap(Object.keys);
    }
  }
  expect(described).toEqual(seen);
});
