import { randomUUID } from 'node:crypto';
import { until } from '@mailroom/testing';
import { createKey } from '@mailroom/workspaces';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';

const SETTINGS = { UPLOAD_CONCURRENCY: '4', WORKSPACE_BACKLOG: '6' };
const installation = useInstallation(SETTINGS);
const UPLOAD = '/v1/documents?name=a.txt';

async function platform() {
  const { key } = await createKey(installation.system.owner, { role: 'platform' });
  return new Client(installation.api.url, key);
}

const setLimits = async (id, limits) =>
  (await platform()).send('PATCH', `/v1/workspaces/${id}/limits`, JSON.stringify(limits));

async function limited(limits) {
  const workspace = await installation.workspace();
  expect(await setLimits(workspace.id, limits)).toMatchObject({ status: 200, json: limits });
  return workspace;
}

/** An upload that sends its body only when it is asked to. */
const offer = (client, path = UPLOAD) =>
  client.begin(`POST ${path}`, { 'content-length': 5, expect: '100-continue' });

test.each([
  [{ uploadsPerMinute: 2 }, 'upload_rate_exceeded'],
  [{ storedBytes: 14 }, 'storage_limit_reached'],
  [{ backlog: 2 }, 'backlog_full'],
])('past %j, no way of uploading is asked for its body', async (limits, code) => {
  const workspace = await limited(limits);
  const { member } = workspace;
  const link = await member.post('/v1/upload-links', '{"expiresIn": 600}');
  await member.upload('12345');
  const { id } = await member.upload('12345');
  const rows = await workspace.rowCount();

  for (const path of [
    UPLOAD,
    `/v1/documents/${id}/versions`,
    `${new URL(link.json.url).pathname}?name=a`,
  ]) {
    const request = offer(member, path);
    const answer = await request.answer;

    expect(answer).toMatchObject(problem(429, code));
    expect(answer.headers['retry-after']).toMatch(/^[1-9]\d*$/);
    expect(request.received).not.toContain('100 Continue');
  }
  expect(await workspace.rowCount()).toBe(rows);
  expect(await workspace.blobNames()).toHaveLength(2);
  expect((await (await installation.workspace()).member.post(UPLOAD, 'x')).status).toBe(202);
});

test('a file that fills the last byte is taken, and so is its repeat', async () => {
  const { member } = await limited({ storedBytes: 5 });
  const send = (key) => member.post(UPLOAD, '12345', { 'idempotency-key': key });

  const first = await send('one');

  expect(await send('one')).toMatchObject({ status: 202, json: { id: first.json.id } });
  expect(await send('two')).toMatchObject(problem(429, 'storage_limit_reached'));
});

test.each([{ uploadsPerMinute: 1 }, { storedBytes: 5 }])(
  'an upload that fails spends nothing of %j',
  async (limits) => {
    const { member } = await limited(limits);
    const link = await member.post('/v1/upload-links', '{"expiresIn": 600}');

    for (const nameless of [new URL(link.json.url).pathname, '/v1/documents']) {
      expect(await member.post(nameless, '12345')).toMatchObject(problem(400, 'invalid_name'));
    }

    expect((await member.post(UPLOAD, '12345')).status).toBe(202);
    expect((await member.post(UPLOAD, '12345')).status).toBe(429);
  },
);

test("a link's holder cannot take up its workspace's places", async () => {
  const { member } = await installation.workspace(
    await installation.startApi({ UPLOAD_CONCURRENCY: '10' }),
  );
  const link = await member.post('/v1/upload-links', '{"expiresIn": 600}');
  const send = () => offer(member, `${new URL(link.json.url).pathname}?name=a`);
  const stalled = [send(), send(), send(), send()];
  await until(() => stalled.every(({ received }) => received.includes('Continue')));

  expect(await send().write('12345').answer).toMatchObject(problem(429, 'too_many_uploads'));
  expect((await member.post(UPLOAD, 'x')).status).toBe(202);
  for (const { socket } of stalled) socket.destroy();
});

test('replicas share a rate, and a limit that is lifted stops holding', async () => {
  const { id, member } = await limited({ uploadsPerMinute: 1 });
  const elsewhere = new Client((await installation.startApi()).url, member.key);
  await member.upload();

  expect(await elsewhere.post(UPLOAD, 'x')).toMatchObject(problem(429, 'upload_rate_exceeded'));

  await setLimits(id, { uploadsPerMinute: null });
  await until(async () => (await elsewhere.post(UPLOAD, 'x')).status === 202);
});

test('the default holds for a workspace with no limit of its own, until a scan makes room', async () => {
  const workspace = await installation.workspace();
  const first = await workspace.member.upload();
  for (let count = 1; count < 6; count += 1) await workspace.member.upload();

  expect(await workspace.member.post(UPLOAD, 'x')).toMatchObject(problem(429, 'backlog_full'));

  await workspace.scan(first);
  await until(async () => (await workspace.member.post(UPLOAD, 'x')).status === 202);
});

test("one workspace's slow uploads leave places for another's, and give theirs back", async () => {
  const slow = await installation.workspace();
  const other = await installation.workspace();
  const finished = offer(slow.member);
  const abandoned = offer(slow.member);
  await until(() => [finished, abandoned].every(({ received }) => received.includes('Continue')));

  expect(await offer(slow.member).answer).toMatchObject(problem(429, 'too_many_uploads'));
  expect((await other.member.post(UPLOAD, 'x')).status).toBe(202);

  abandoned.socket.destroy();
  await until(async () => (await slow.member.post(UPLOAD, 'x')).status === 202);
  expect((await finished.write('12345').answer).status).toBe(202);
});

test('while the database lags, only a few files of each workspace wait for their check', async () => {
  const { api, proxy } = await installation.startApiBehindProxy('DATABASE_URL', SETTINGS);
  const { member, admin } = await installation.workspace(api);
  const other = await installation.workspace(api);
  for (const client of [member, admin, other.member]) await client.get('/v1/me');
  let held = 0;
  proxy.intercept((chunk) => {
    if (!chunk.includes('authenticate_key')) return 'pass';
    // One round trip may carry several keys' hashes.
    held += String(chunk).match(/[0-9a-f]{64}/g).length;
    return 'hold';
  });

  const sent = [member, member, admin].map((client) => client.post(UPLOAD, Buffer.alloc(100_000)));

  expect(await Promise.race(sent)).toMatchObject(problem(429, 'too_many_uploads'));
  const another = other.member.post(UPLOAD, Buffer.alloc(100_000));
  await until(() => held === 3);
  proxy.release();
  expect((await another).status).toBe(202);
  expect((await Promise.all(sent)).map(({ status }) => status).sort()).toEqual([202, 202, 429]);
});

describe("a workspace's limits", () => {
  test('show what it uses, to the platform alone', async () => {
    const { id, admin } = await limited({ runningJobs: 3 });
    await admin.upload('12345');
    const path = `/v1/workspaces/${id}/limits`;

    expect((await (await platform()).get(path)).json).toEqual({
      runningJobs: 3,
      uploadsPerMinute: null,
      storedBytes: null,
      backlog: null,
      usedBytes: 5,
      usedBacklog: 1,
    });
    expect(await admin.send('PATCH', path, '{}')).toMatchObject(
      problem(403, 'platform_key_required'),
    );
  });

  test.each([0, -1, 1.5, '2', 2 ** 31, true])('cannot be %j', async (backlog) => {
    const { id } = await installation.workspace();

    expect(await setLimits(id, { backlog })).toMatchObject(
      problem(400, 'invalid_request', {
        detail: expect.stringContaining('backlog must be a whole'),
      }),
    );
  });

  test('cannot be set for one that is unknown or deleted', async () => {
    const { id } = await installation.workspace();
    await (await platform()).delete(`/v1/workspaces/${id}`);

    expect(await setLimits(randomUUID(), { backlog: 1 })).toMatchObject(problem(404, 'not_found'));
    expect(await setLimits(id, { backlog: 1 })).toMatchObject(problem(403, 'workspace_deleted'));
  });
});
