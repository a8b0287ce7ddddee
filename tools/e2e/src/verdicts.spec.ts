import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CLAMAV_TEST_FILES, startClamd } from '@mailroom/local-services';
import { encryptedZip, zip } from '@mailroom/scanning';
import { until } from '@mailroom/testing';
import { Stack } from './fixtures/stack';

const stack = Stack.use();

async function expectBlocked(upload, securityStatus, reason) {
  expect(await stack.client.verdict(upload)).toMatchObject({ securityStatus, reason });
  const response = await stack.client.content(upload);
  expect(await response.json()).toMatchObject({ status: 403, code: 'content_blocked', reason });
}

describe('a verdict', () => {
  it("is malicious for all of ClamAV's test files", async () => {
    await stack.startWorker();
    const uploads = [];
    for (const name of readdirSync(CLAMAV_TEST_FILES)) {
      uploads.push(await stack.client.upload(readFileSync(join(CLAMAV_TEST_FILES, name)), name));
    }

    expect(uploads.length).toBeGreaterThanOrEqual(44);
    for (const upload of uploads) await expectBlocked(upload, 'malicious', 'malware_found');
  });

  it('is unscannable for what the engine cannot read', async () => {
    const { client } = stack;
    await stack.startWorker();
    const entries = Array.from({ length: 10_001 }, (_, n) => [`${n}`, Buffer.from(`entry ${n}`)]);

    const encrypted = await client.upload(encryptedZip({ letter: randomBytes(100) }));
    const crowded = await client.upload(zip(Object.fromEntries(entries)));
    const empty = await client.upload('');

    await expectBlocked(encrypted, 'unscannable', 'encrypted');
    await expectBlocked(crowded, 'unscannable', 'limits_exceeded');
    await expectBlocked(empty, 'unscannable', 'empty');
  });

  it('is never given on bytes that changed or went missing', async () => {
    const { client, system } = stack;
    const [swapped, shortened, missing] = await Promise.all(
      [1, 2, 3].map(() => client.upload('original')),
    );
    await (await system.blobOf(swapped)).upload('replaced', 8);
    await (await system.blobOf(shortened)).upload('', 0);
    await (await system.blobOf(missing)).delete();

    await stack.startWorker();

    await expectBlocked(swapped, 'failed', 'integrity_mismatch');
    await expectBlocked(shortened, 'failed', 'integrity_mismatch');
    await expectBlocked(missing, 'failed', 'blob_missing');
  });

  it('opens a clean file byte for byte, until a rescan with new signatures closes it', async () => {
    const { client } = stack;
    await stack.startWorker();
    const content = randomBytes(3_000_000);
    const upload = await client.upload(content);
    expect(await client.verdict(upload)).toMatchObject({ engine: { name: 'clamav' } });
    expect(content.equals(Buffer.from(await (await client.content(upload)).arrayBuffer()))).toBe(
      true,
    );

    const md5 = createHash('md5').update(content).digest('hex');
    appendFileSync(join(stack.signatures, 'test.hdb'), `${md5}:${content.length}:Found-Later\n`);
    await stack.clamd.restart();
    await client.request(`/documents/${upload.documentId}/rescan`, { method: 'POST' });

    await expectBlocked(upload, 'malicious', 'malware_found');
    const earlier = await client.request(`/documents/${upload.documentId}/versions/1/content`);
    expect(earlier.status).toBe(403);
  });
});

describe('every app', () => {
  it('logs one correlation id for a file, and no name, content, key or signature', async () => {
    const { client, api, dispatcher, system } = stack;
    const apps = [
      api,
      dispatcher,
      await stack.startWorker({ LOG_LEVEL: 'debug', WORKER_DIRECT_CLAIMS: 'false' }),
    ];
    const upload = await client.upload('private-words', 'private-name.txt');
    await client.verdict(upload);
    await (await client.content(upload)).text();
    const { correlationId } = await client.job(upload);

    await until(() => apps.every(({ stdout }) => stdout.includes(correlationId)));

    const urls = Object.values(system.credentials).flatMap(Object.values).filter(URL.canParse);
    const credentials = urls.map(
      (url) => new URL(url).searchParams.get('sig') ?? new URL(url).password,
    );
    const logs = apps.map(({ stdout, stderr }) => stdout + stderr).join('');
    const secrets = ['private-', 'clam.', client.key, 'sig=', ...credentials];
    expect(secrets.filter((secret) => logs.includes(secret))).toEqual([]);
  });

  it('serves health and metrics', async () => {
    const worker = await stack.startWorker();
    await stack.client.upload('counted');
    await worker.logged('job succeeded');

    for (const app of [stack.api, stack.dispatcher, worker]) {
      expect((await app.operations('/healthz')).status).toBe(200);
      expect(await app.readiness()).toEqual({ status: 'ready', waitingFor: [] });
      expect(await (await app.operations('/metrics')).text()).toMatch(/^mailroom_\w+\{.*\} [1-9]/m);
    }
  });
});

describe('an app refuses to start, and names the cause:', () => {
  async function expectRefusal(app, settings, cause) {
    const launched = stack.launch(app, settings);
    await until(() => !launched.running || launched.stdout.includes('"started"'));
    expect(launched.stderr).toMatch(cause);
    expect(await launched.exited).toBe(78);
  }

  it('a clamd that passes what it cannot read', async () => {
    const config = { AlertExceedsMax: 'no' };
    const unsafe = await startClamd({ directory: join(stack.folder, 'unsafe'), config });
    stack.system.onClose(() => unsafe.stop());

    await expectRefusal('scan-worker', { CLAMD_URL: unsafe.url }, 'AlertExceedsMax yes');
  });

  it('the development engine without its opt-in', async () => {
    const optIn = 'ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE';
    await expectRefusal('scan-worker', { SCAN_ENGINE: 'development' }, optIn);
  });

  it.each([
    ['api', 'MAX_UPLOAD_BYTES'],
    ['dispatcher', 'RECONCILE_GRACE_SECONDS'],
    ['scan-worker', 'JOB_LEASE_SECONDS'],
  ])("%s's bad %s", async (app, setting) => {
    await expectRefusal(app, { [setting]: 'plenty' }, `${setting} must be`);
  });

  it('an extra grant', async () => {
    const { owner, server, credentials } = stack.system;
    const login = new URL(credentials.api.DATABASE_URL).username;
    await owner.query(server.grantExecute('record_verdict', login));

    await expectRefusal('api', {}, /record_verdict.*must not/);
  });
});
