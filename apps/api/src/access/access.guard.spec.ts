import { randomUUID } from 'node:crypto';
import { EXIT_MISCONFIGURED } from '@mailroom/runtime';
import { until } from '@mailroom/testing';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { LocalIssuer } from '../fixtures/local-issuer';

const settings = { LOG_LEVEL: 'debug' };
let issuer;
beforeAll(async () => {
  issuer = await LocalIssuer.start();
  await issuer.rotate('RS256');
  Object.assign(settings, issuer.settings);
});
afterAll(() => issuer.stop());
const installation = useInstallation(settings);

const holderOf = async (claims, api = installation.api) =>
  new Client(api.url, await issuer.sign(claims));

test('a token works in its own workspace, with its own role', async () => {
  const workspace = await installation.workspace();
  const other = await installation.workspace();
  const member = await holderOf({ workspace_id: workspace.id.toUpperCase() });
  const admin = await holderOf({ workspace_id: workspace.id, roles: ['admin'] });
  const stranger = await holderOf({ workspace_id: other.id, roles: ['admin'] });

  const document = await member.upload('by token');
  await workspace.scan(document);
  const path = `/v1/documents/${document.id}`;

  expect(String((await workspace.member.get(`${path}/content`)).bytes)).toBe('by token');
  expect(await member.post(`${path}/rescan`)).toMatchObject(problem(403, 'admin_required'));
  expect((await admin.post(`${path}/rescan`)).status).toBe(202);
  expect(await stranger.get(path)).toMatchObject(problem(404, 'not_found'));
});

test.each([randomUUID(), 'acme', '\0'])(
  'an upload to an unknown workspace is refused, not failed (%#)',
  async (id) => {
    const answer = await (await holderOf({ workspace_id: id })).post('/v1/documents?name=a', 'x');
    expect(answer).toMatchObject(problem(403, 'workspace_unknown'));
  },
);

test('an expired token gets the challenge that OAuth clients renew on, and is not logged', async () => {
  const { api } = installation;
  const client = await holderOf({ sub: 'PRIVATE', exp: 1 });

  const answer = await client.get('/v1/documents');

  expect(answer).toMatchObject(problem(401, 'token_expired'));
  expect(answer.headers['www-authenticate']).toBe('Bearer error="invalid_token"');
  await until(() => api.output.includes(answer.json.correlationId));
  for (const text of ['PRIVATE', ...client.key.split('.')]) expect(api.output).not.toContain(text);
});

test('while the issuer is down the API starts and takes keys, and tokens get 503', async () => {
  issuer.fault = (response) => response.destroy();
  const api = await installation.startApi(issuer.settings);
  const workspace = await installation.workspace(api);
  const client = await holderOf({ workspace_id: workspace.id }, api);

  expect(await client.get('/v1/documents')).toMatchObject(problem(503, 'issuer_unavailable'));
  expect((await workspace.member.get('/v1/documents')).status).toBe(200);
  expect((await client.get('/readyz')).status).toBe(200);

  issuer.fault = undefined;
  expect((await client.get('/v1/documents')).status).toBe(200);
});

test('the API does not start with an issuer and no audience', async () => {
  const api = installation.spawnApi({ OIDC_ISSUER: issuer.url });
  expect(await api.exitCode).toBe(EXIT_MISCONFIGURED);
  expect(api.output).toContain('OIDC_AUDIENCE must');
});
