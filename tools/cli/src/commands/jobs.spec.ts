import { randomUUID } from 'node:crypto';
import { StorageAccount, Queue } from '@mailroom/storage';
import { Sandbox, jsonLines } from '../fixtures/mailroom';

const sandbox = Sandbox.withCoreApps();
const json = async (...args) => jsonLines((await sandbox.run([...args, '--json'])).stdout);

async function api(path, init = {}) {
  const { apiUrl, workspaces } = sandbox.stack();
  const headers = { authorization: `Bearer ${workspaces[0].memberKey}` };
  return (await fetch(apiUrl + path, { ...init, headers })).json();
}

let up;
beforeAll(async () => {
  up = await sandbox.up([], {
    SCAN_ENGINE: 'development',
    ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true',
    DEPLOYMENT_ENVIRONMENT: 'test',
  });
});
afterAll(() => sandbox.remove());

it('a member learns of the development engine before any verdict', async () => {
  await up.until(async () => (await api('/v1/engine')).name);

  expect(await api('/v1/engine')).toEqual({ name: 'development', development: true });
});

it('paused jobs are explained, cancelled and retried in bulk, and finish on resuming', async () => {
  await json('pause', 'scan');
  const upload = () => api('/v1/documents?name=a.txt', { method: 'POST', body: 'text' });
  const { id } = await upload();
  await upload();
  expect((await sandbox.run(['explain', id])).stdout).toMatch(
    /\[paused\]\nNext step: Run `mailroom resume scan`.*\n$/,
  );

  const both = (outcome) => [{ outcome }, { outcome }];
  expect(await json('jobs', 'cancel', '--kind', 'scan', '--dry-run')).toMatchObject(
    both('matched'),
  );
  expect(await json('jobs', 'cancel', '--kind', 'scan')).toMatchObject(both('cancelled'));
  expect(await json('jobs', 'retry', '--status', 'cancelled')).toMatchObject(both('retried'));
  await json('resume', 'scan');

  const { securityStatus, jobId } = (await api(`/v1/documents/${id}?wait=60`)).currentVersion;
  expect(securityStatus).toBe('clean');
  expect(await sandbox.run(['jobs', 'retry', jobId])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('refused: Only a job that needs attention'),
  });
});

it('a poison message reaches the terminal as text', async () => {
  const account = new StorageAccount(sandbox.stack().owner.storageConnectionString);
  const scope = { type: 'queue', name: 'mailroom-scan-poison', rights: ['add'] };
  const url = await account.sign(scope, new Date(Date.now() + 3_600_000));
  await new Queue(() => url).send('one\u009b2J\u202e');

  const { stdout } = await sandbox.run(['poison', 'show', 'scan']);

  expect(stdout).toMatch(/^\S+ {2}refused "one\\u009b2J\\u202e"\n$/);
});

it.each([
  [['jobs', 'cancel'], 'either job ids, or a filter'],
  [['jobs', 'list', '--kind', 'scna'], 'no such job kind'],
  [['jobs', 'retry', randomUUID()], 'No job has the id'],
  [['explain', 'invoice.pdf'], 'An id is a UUID'],
])('a mistake is refused with its cause (%#)', async (args, cause) => {
  expect(await sandbox.run(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
