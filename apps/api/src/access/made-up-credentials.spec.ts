import { randomUUID } from 'node:crypto';
import { until } from '@mailroom/testing';
import { createKey, hashOfKey, revokeKey } from '@mailroom/workspaces';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { LocalIssuer } from '../fixtures/local-issuer';

const installation = useInstallation();
const UPLOAD = '/v1/documents?name=a.txt';
const FILE = Buffer.alloc(100_000);
const CROWD = 30;

let issuer, api, proxy;
beforeAll(async () => {
  issuer = await LocalIssuer.start();
  await issuer.rotate('RS256');
  const settings = { ...issuer.settings, UPLOAD_CONCURRENCY: '4', DATABASE_POOL_SIZE: '3' };
  ({ api, proxy } = await installation.startApiBehindProxy('DATABASE_URL', settings));
});
afterEach(() => proxy.release());
afterAll(() => issuer.stop());

/** Stalls each call of the routine that does not carry one of the `spared` texts. */
function stall(routine, spared = []) {
  const stalled = { calls: 0 };
  proxy.intercept((chunk, from) => {
    if (from !== 'client' || !chunk.includes(routine)) return 'pass';
    if (spared.some((text) => chunk.includes(text))) return 'pass';
    stalled.calls += 1;
    return 'hold';
  });
  return stalled;
}

const crowd = (send) => Array.from({ length: CROWD }, send);
const offerFile = (key, path = UPLOAD) =>
  new Client(api.url, key).begin(`POST ${path}`, { 'content-length': FILE.length }).answer;
const statusesOf = async (answers) => new Set((await Promise.all(answers)).map((a) => a.status));

test('made-up keys take one connection and no place of a real key, new or familiar', async () => {
  const familiar = (await installation.workspace(api)).member;
  const newcomer = (await installation.workspace(api)).member;
  await familiar.get('/v1/me');
  const stalled = stall('authenticate_keys', [hashOfKey(familiar.key)]);

  const madeUp = crowd(() => offerFile(`mr_${randomUUID()}`));
  await until(() => stalled.calls > 0);
  const firstUpload = newcomer.post(UPLOAD, FILE);

  expect((await familiar.post(UPLOAD, FILE)).status).toBe(202);
  expect(stalled.calls).toBe(1);
  proxy.release();
  expect((await firstUpload).status).toBe(202);
  expect(await statusesOf(madeUp)).toEqual(new Set([401]));
});

test('receipts for made-up destinations take one connection', async () => {
  const { member } = await installation.workspace(api);
  const stalled = stall('find_inbound_destinations');

  const madeUp = crowd(() => offerFile('none', `/v1/inbound/${randomUUID()}`));
  await until(() => stalled.calls > 0);

  expect((await member.post(UPLOAD, FILE)).status).toBe(202);
  expect(stalled.calls).toBe(1);
  proxy.release();
  expect(await statusesOf(madeUp)).toEqual(new Set([404]));
});

test('made-up tokens and links take no place, and are refused without the database', async () => {
  const { id } = await installation.workspace(api);
  const token = await issuer.sign({ workspace_id: id });
  const unsigned = token.slice(0, token.lastIndexOf('.'));
  proxy.intercept(() => 'hold');

  const tokens = crowd((_, n) => offerFile(`${unsigned}.${String(n).padStart(344, 'A')}`));
  const links = crowd((_, n) => offerFile('none', `/v1/links/upload/e30.${n}?name=a`));

  for (const answer of await Promise.all(tokens)) expect(answer.json.code).toBe('token_invalid');
  for (const answer of await Promise.all(links)) expect(answer.json.code).toBe('link_invalid');
});

test('a familiar key is refused as soon as it is revoked', async () => {
  const { id, key } = await createKey(installation.system.owner, { role: 'platform' });
  const platform = new Client(api.url, key);
  for (const _ of [1, 2]) expect((await platform.get('/v1/workspaces')).status).toBe(200);

  await revokeKey(installation.system.owner, id);

  for (const _ of [1, 2]) {
    expect(await platform.get('/v1/workspaces')).toMatchObject(problem(401, 'key_revoked'));
  }
});

test('familiar keys that come together each get their own answer', async () => {
  const { owner } = installation.system;
  const first = await installation.workspace(api);
  const second = await installation.workspace(api);
  const { id, key } = await createKey(owner, { workspaceId: first.id, role: 'admin' });
  const clients = [first.member, new Client(api.url, key), second.member];
  const path = `/v1/documents/${(await first.member.upload()).id}`;
  for (const client of clients) await client.get(path);
  await revokeKey(owner, id);

  const answers = await Promise.all(crowd((_, n) => clients[n % 3].get(path)));

  expect(answers.map(({ status }) => status)).toEqual(crowd((_, n) => [200, 401, 404][n % 3]));
});
