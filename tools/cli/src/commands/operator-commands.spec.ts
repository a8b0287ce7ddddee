import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { ContainerClient } from '@azure/storage-blob';
import type { Environment } from '@mailroom/runtime';
import { Sandbox, jsonLines } from '../fixtures/mailroom';

const sandbox = Sandbox.withCoreApps();
const note = sandbox.write('note.txt', 'Nothing to see.');

async function json(args: string[], env?: Environment) {
  const { code, stdout, stderr } = await sandbox.run([...args, '--json'], env);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

beforeAll(() => sandbox.up(['--json'], { MAX_UPLOAD_BYTES: '1000' }));
afterAll(() => sandbox.remove());

it('a new key uploads to its workspace until it is revoked', async () => {
  const workspace = await json(['workspace', 'create', 'Accounts', '--data-dir', '.mailroom']);
  const key = await json(['key', 'create', '--workspace', workspace.id]);
  const env = { MAILROOM_URL: sandbox.stack().apiUrl, MAILROOM_KEY: key.key };

  const before = await sandbox.run(['upload', note], env);
  await json(['key', 'revoke', key.id]);
  const after = await sandbox.run(['upload', note], env);

  expect(key).toMatchObject({ role: 'member', workspaceId: workspace.id });
  expect((await json(['workspace', 'list'])).items).toContainEqual(workspace);
  expect(before.code).toBe(0);
  expect(after).toMatchObject({ code: 2, stderr: expect.stringContaining('refused the key') });
});

it("a workspace's limits are set one at a time, and go back to the default", async () => {
  const { id } = await json(['workspace', 'create', 'Limited']);
  await json(['workspace', 'limits', id, '--running-jobs', '2', '--backlog', '9']);

  expect(await json(['workspace', 'limits', id, '--backlog', 'default'])).toMatchObject({
    runningJobs: 2,
    backlog: null,
    usedBytes: 0,
  });
});

it('a workspace is exported, and once no hold keeps it, deleted with even a stray blob', async () => {
  const { id } = await json(['workspace', 'create', 'Leaving']);
  const { key } = await json(['key', 'create', '--workspace', id, '--role', 'admin']);
  const { apiUrl, owner } = sandbox.stack();
  const { documentId } = await json(['upload', note], { MAILROOM_URL: apiUrl, MAILROOM_KEY: key });
  const hold = (legalHold) =>
    fetch(`${apiUrl}/v1/documents/${documentId}`, {
      method: 'PATCH',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ legalHold }),
    });
  await hold(true);
  expect(await sandbox.run(['workspace', 'delete', id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('legal hold'),
  });
  await hold(false);
  const uploads = new ContainerClient(owner.storageConnectionString, 'mailroom-uploads');
  await uploads.uploadBlockBlob(`${id}/stray`, 'x', 1);

  const exported = await json(['workspace', 'export', id, 'exported']);
  const deleted = await json(['workspace', 'delete', id, '--wait']);

  expect(exported).toEqual({ documents: 1, files: 1, damaged: 0 });
  expect(deleted).toMatchObject({ purgedAt: expect.any(String), strays: 1 });
  expect((await uploads.listBlobsFlat({ prefix: id }).next()).done).toBe(true);
});

it('migrate has nothing to do the second time, with credentials from a file', async () => {
  const DATABASE_URL_FILE = sandbox.write('owner-url', sandbox.stack().owner.databaseUrl);

  expect(await json(['migrate'], { DATABASE_URL_FILE })).toEqual({ versions: [], routines: [] });
});

it('upload gets awkward names through, and goes on past a file that is refused', async () => {
  mkdirSync(sandbox.path('inbox'));
  sandbox.write('inbox/a\u001b[2J\\\u202e.txt', 'a');
  sandbox.write('inbox/b-too-large', Buffer.alloc(20_000_000));
  writeFileSync(Buffer.concat([Buffer.from(sandbox.path('inbox/c')), Buffer.of(0xff)]), 'c');
  sandbox.write('inbox/d-empty', '');
  symlinkSync('.', sandbox.path('inbox/e-loop'));
  symlinkSync('../.mailroom', sandbox.path('inbox/f-data'));

  const { code, stdout } = await sandbox.run(['upload', '--json', 'inbox']);

  expect(jsonLines(stdout)).toMatchObject([
    { file: 'inbox/a\u001b[2J\\\u202e.txt', securityStatus: 'clean' },
    { file: 'inbox/b-too-large', documentId: null, reason: expect.stringContaining('too_large') },
    { file: 'inbox/c\ufffd', securityStatus: 'clean' },
    { file: 'inbox/d-empty', securityStatus: 'unscannable', reason: 'empty' },
  ]);
  expect(stdout).not.toContain('\u202e');
  expect(code).toBe(2);
});

it.each([
  [
    ['workspace', 'limits', 'any', '--stored-bytes', '5GB'],
    '--stored-bytes must be a whole number',
  ],
  [['key', 'create'], 'Give --workspace ID, or --platform'],
  [['key', 'create', '--platform', '--role', 'admin'], 'cannot be used with'],
  [['key', 'revoke', '00000000-0000-4000-8000-000000000000'], 'No key has that id'],
  [['workspace', 'list', '--data-dir', 'elsewhere'], 'No stack is running'],
  [['provision', '--disable', 'nonsense'], 'nonsense'],
  [['upload', '--url', 'localhost', note], 'http://'],
])('%j exits 2 and says why', async (args, cause) => {
  expect(await sandbox.run(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

describe('provision', () => {
  const login = (file: string) =>
    /^DATABASE_URL=.*/m.exec(readFileSync(sandbox.path(file), 'utf8'))?.[0];

  it('keeps credentials in private files, and changes them only when told to', async () => {
    const { owner, processes } = sandbox.stack();
    const env = {
      DATABASE_URL: owner.databaseUrl,
      STORAGE_CONNECTION_STRING: owner.storageConnectionString,
    };
    const running = `DATABASE_URL=${processes.api?.env.DATABASE_URL}`;

    await json(['provision', '--out', 'out']);
    const { files } = await json(['provision', '--out', 'out'], env);
    const kept = login('out/api.env');
    await json(['provision', '--out', 'out', '--rotate'], env);

    expect(files).toContain('out/api.env');
    expect(kept).toBe(running);
    expect(login('out/api.env')).not.toBe(running);
    expect(statSync(sandbox.path('out/api.env')).mode & 0o777).toBe(0o600);
  });

  it('--disable keeps the worker from starting, and `up` from waiting for it', async () => {
    await json(['provision', '--disable', 'scan']);
    await sandbox.stopAll();

    const { code, stderr } = await sandbox.run(['up', '--once', '--port', '0', note]);

    expect(sandbox.stack().processes).not.toHaveProperty('scan-worker');
    expect(stderr).toContain('Scanning is disabled');
    expect(code).toBe(2);
  });
});
