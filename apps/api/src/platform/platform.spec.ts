import { randomUUID } from 'node:crypto';
import { parseManifest } from '@mailroom/manifest';
import { DELIVERY_WORKER, LONG_AGO, asWorker, until } from '@mailroom/testing';
import { createKey, offboardingRoutines } from '@mailroom/workspaces';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { LocalIssuer } from '../fixtures/local-issuer';

const settings = { DESTINATION_ALLOWED_HOSTS: '127.0.0.1' };
let issuer, platform;
beforeAll(async () => {
  issuer = await LocalIssuer.start();
  await issuer.rotate('RS256');
  Object.assign(settings, issuer.settings);
});
afterAll(() => issuer.stop());
const installation = useInstallation(settings);
beforeAll(async () => {
  const { system, api } = installation;
  system.manifests.push(parseManifest(DELIVERY_WORKER));
  await system.provision();
  platform = new Client(api.url, (await createKey(system.owner, { role: 'platform' })).key);
});

const send = (method, path, body?) => platform.send(method, `/v1${path}`, JSON.stringify(body));
const holding = (key) => new Client(installation.api.url, key);

test('a sign-up is safe to repeat, and its key works until it is revoked', async () => {
  const first = await send('POST', '/workspaces', { name: ' Café ', externalId: 'café' });
  const again = await send('POST', '/workspaces', { name: 'Other', externalId: 'cafe\u0301' });
  const { id } = first.json;
  expect([first.status, again.status, again.json]).toEqual([201, 200, first.json]);
  expect(first.json).toMatchObject({ name: 'Café', state: 'active', purgedAt: null });
  expect(await platform.ids('/v1/workspaces?externalId=caf%C3%A9')).toEqual([id]);

  const { json: issued } = await send('POST', `/workspaces/${id}/keys`, { role: 'member' });
  const other = await installation.workspace();
  expect((await send('DELETE', `/workspaces/${other.id}/keys/${issued.id}`)).status).toBe(404);
  await holding(issued.key).upload();
  expect((await send('DELETE', `/workspaces/${id}/keys/${issued.id}`)).status).toBe(204);

  expect(await holding(issued.key).get('/v1/documents')).toMatchObject(problem(401, 'key_revoked'));
  expect((await send('GET', `/workspaces/${id}/keys`)).json.items).toEqual([
    { id: issued.id, role: 'member', createdAt: issued.createdAt, revokedAt: expect.any(String) },
  ]);
  const { nextCursor } = (await send('GET', '/workspaces?limit=1')).json;
  expect(await platform.ids(`/v1/workspaces?limit=1&cursor=${nextCursor}`)).toEqual([id]);
});

test.each([
  ['POST', '/workspaces', { name: '\0' }, 400, 'invalid_request'],
  ['POST', '/workspaces', { name: 'a', externalId: 7 }, 400, 'invalid_request'],
  ['GET', '/workspaces?externalId=%00', undefined, 400, 'invalid_request'],
  ['PATCH', '/workspaces/ID', { suspended: null }, 400, 'invalid_request'],
  ['PATCH', '/workspaces/ID', { suspended: true }, 404, 'not_found'],
  ['POST', '/workspaces/ID/keys', { role: 'platform' }, 400, 'invalid_request'],
  ['POST', '/workspaces/ID/keys', { role: 'admin' }, 404, 'not_found'],
  ['PUT', '/platform/webhook', { url: 'not a url' }, 400, 'invalid_request'],
])('%s %s with %j is refused', async (method, path, body, status, code) => {
  expect(await send(method, path.replace('ID', randomUUID()), body)).toMatchObject(
    problem(status, code),
  );
});

test("every route that takes a key takes either the platform's or a workspace's", async () => {
  const { admin } = await installation.workspace();
  const { paths } = (await platform.get('/openapi.json')).json;
  const codes = new Set();

  for (const [path, methods] of Object.entries(paths)) {
    const [client, code] = /^\/v1\/(workspaces|platform)/.test(path)
      ? [admin, 'platform_key_required']
      : [platform, 'workspace_key_required'];
    for (const [method] of Object.entries(methods).filter(([, { security }]) => security)) {
      const { status, json } = await client.send(method.toUpperCase(), path);
      const told = method === 'head' ? undefined : code;
      expect([method, path, status, json?.code]).toEqual([method, path, 403, told]);
      codes.add(code);
    }
  }
  expect(codes.size).toBe(2);
});

test("suspension refuses a workspace's keys and tokens at once, and only until it is lifted", async () => {
  const { id, admin } = await installation.workspace();
  const other = await installation.workspace();
  const clients = [admin, holding(await issuer.sign({ workspace_id: id })), other.admin];
  const answers = () =>
    Promise.all(clients.map(async (client) => (await client.get('/v1/documents')).json.code));

  expect((await send('PATCH', `/workspaces/${id}`, { suspended: true })).json.suspended).toBe(true);
  expect(await answers()).toEqual(['workspace_suspended', 'workspace_suspended', undefined]);

  await send('PATCH', `/workspaces/${id}`, { suspended: false });
  expect(await answers()).toEqual([undefined, undefined, undefined]);
});

test('deletion refuses its keys and the requests in flight, and shows what remains', async () => {
  const { id, admin } = await installation.workspace();
  await admin.upload();
  const destination = '{"name": "Late", "type": "workspace-store"}';
  const head = { expect: '100-continue', 'content-length': destination.length };
  const late = ['POST /v1/documents?name=a', 'POST /v1/destinations'].map((line) =>
    admin.begin(line, head),
  );
  await until(() => late.every(({ received }) => received.includes('100 Continue')));

  const { status, json } = await send('DELETE', `/workspaces/${id}`);

  expect([status, json.purgedAt]).toEqual([202, null]);
  expect(json.remaining).toEqual({ documents: 1, blobs: 1, jobs: 2, stalled: false });
  const refusal = problem(403, 'workspace_deleted');
  expect(await admin.get('/v1/documents')).toMatchObject(refusal);
  expect(await send('POST', `/workspaces/${id}/keys`, { role: 'admin' })).toMatchObject(refusal);
  expect(await send('PATCH', `/workspaces/${id}`, { suspended: false })).toMatchObject(refusal);
  expect(await late[0].write(destination).answer).toMatchObject(refusal);

  const { system } = installation;
  const purged = async () => (await send('GET', `/workspaces/${id}`)).json.purgedAt;
  while (!(await purged())) {
    const { id: jobId } = await system.tables.row('job', { workspace_id: id, kind: 'purge' });
    await system.tables.update('job', { due_at: LONG_AGO }, { id: jobId });
    await asWorker(system, 'purge', jobId, async (lease) => {
      const blobs = await lease.callForRows(offboardingRoutines.beginPurge, { limit: 9 });
      await lease.call(offboardingRoutines.finishPurge, { blobs, rowLimit: 99 });
    });
  }
  expect(await late[1].write(destination).answer).toMatchObject(refusal);
  expect((await send('DELETE', `/workspaces/${id}`)).json).toMatchObject({
    name: '',
    remaining: { documents: 0 },
  });
});

test("the webhook's secret is shown once, and only the platform resolves its deliveries", async () => {
  const url = 'http://127.0.0.1/never-called';
  const put = async (more = {}) => (await send('PUT', '/platform/webhook', { url, ...more })).json;
  const first = await put();
  const again = await put();
  const rotated = await put({ rotateSecret: true });
  expect(first.secret).toMatch(/^whsec_/);
  expect(again).toEqual({
    url,
    idempotent: true,
    updatedAt: first.updatedAt,
    oldSecretExpiresAt: null,
  });
  expect([undefined, first.secret]).not.toContain(rotated.secret);
  expect(Date.parse(rotated.oldSecretExpiresAt) - Date.parse(rotated.updatedAt)).toBe(86_400_000);
  expect((await put()).oldSecretExpiresAt).toBe(rotated.oldSecretExpiresAt);
  expect((await put({ keepOldSecretSeconds: 0 })).oldSecretExpiresAt).toBeNull();

  const workspace = await installation.workspace();
  const document = await workspace.uploadClean();
  const [id] = await platform.ids(`/v1/platform/deliveries?workspaceId=${workspace.id}`);
  await installation.system.tables.update('delivery', { status: 'unknown' }, { id });
  const attempt = await workspace.admin.post(
    `/v1/deliveries/${id}/resolve`,
    '{"outcome":"failed"}',
  );
  expect(attempt).toMatchObject(problem(404, 'not_found'));

  const resolve = (outcome) => send('POST', `/platform/deliveries/${id}/resolve`, { outcome });
  const { json: settled } = await resolve('delivered');
  expect(settled).toMatchObject({
    status: 'delivered',
    body: { data: { documentId: document.id } },
  });
  expect(await resolve('resend')).toMatchObject(problem(409, 'delivery_not_resolvable'));
  expect(await workspace.admin.post(`/v1/jobs/${settled.jobId}/cancel`)).toMatchObject(
    problem(409, 'job_not_cancellable', { reason: 'operator_only' }),
  );

  expect((await send('DELETE', '/platform/webhook')).status).toBe(204);
  expect((await send('GET', '/platform/webhook')).status).toBe(404);
  expect((await put()).secret).toMatch(/^whsec_/);
});
