import { Storage, StorageAccount } from '@mailroom/storage';
import { Sandbox } from '../fixtures/mailroom';

const UPLOADS = Number(process.env.LOST_QUEUE_UPLOADS ?? 20);
const sandbox = Sandbox.withCoreApps();
let up;

async function reconcile(args = [], env = {}) {
  const { code, stdout, stderr } = await sandbox.run(['reconcile', '--json', ...args], env);
  return { code, stderr, ...(stdout && JSON.parse(stdout)) };
}

function api(path, init = {}) {
  const { apiUrl, workspaces } = sandbox.stack();
  const headers = {
    Authorization: `Bearer ${workspaces[0].adminKey}`,
    'Content-Type': 'text/plain',
  };
  return fetch(`${apiUrl}/v1${path}`, { ...init, headers }).then((response) => response.json());
}

async function gauge(series) {
  const text = await (
    await fetch(`${sandbox.stack().processes.reconciler.operationsUrl}/metrics`)
  ).text();
  return Number(
    text
      .split('\n')
      .find((line) => line.startsWith(`mailroom_${series} `))
      ?.split(' ')[1],
  );
}

async function queue(name) {
  const scope = { type: 'queue', name, rights: ['inspect', 'add', 'process'] };
  const account = new StorageAccount(sandbox.stack().owner.storageConnectionString);
  const url = await account.sign(scope, new Date(Date.now() + 3_600_000));
  return new Storage({ secret: () => url }).queue(name);
}

beforeAll(async () => {
  up = await sandbox.up(['--json'], {
    RECONCILE_INTERVAL_SECONDS: '1',
    RECONCILE_GRACE_SECONDS: '2',
  });
});
afterAll(() => sandbox.remove());

it('uploads behind an emptied queue reach their verdicts unaided, and the gauges follow', async () => {
  const worker = sandbox.stack().processes['scan-worker'].pid;
  process.kill(worker, 'SIGSTOP');
  const ids = [];
  for (let count = 0; count < UPLOADS; count++) {
    ids.push((await api('/documents?name=a.txt', { method: 'POST', body: `${count}` })).id);
  }
  await up.until(async () => (await gauge('backlog_jobs{kind="scan"}')) === UPLOADS);
  expect(await gauge('demand_jobs{kind="scan"}')).toBe(UPLOADS);
  await sandbox.run(['pause', 'scan']);
  await up.until(async () => (await gauge('demand_jobs{kind="scan"}')) === 0);
  await sandbox.run(['resume', 'scan']);
  await up.until(async () => (await gauge('reconcile_findings{check="wake_up_unanswered"}')) > 0);

  const scans = await queue('mailroom-scan');
  // Not until it is empty: repair is refilling it already.
  for (let left = await scans.depth(); left > 0; left -= 32) {
    const messages = await scans.receive(32, 600);
    await Promise.all(messages.map((message) => message.delete()));
  }
  process.kill(worker, 'SIGCONT');

  for (const id of ids) {
    const verdict = async () =>
      (await api(`/documents/${id}?wait=5`)).currentVersion.securityStatus;
    await up.until(async () => (await verdict()) === 'clean');
  }
  await up.until(async () => (await gauge('backlog_jobs{kind="scan"}')) === 0);
  await up.until(async () => (await gauge('reconcile_findings{check="wake_up_unanswered"}')) === 0);
  expect(await gauge('reconcile_last_success_timestamp_seconds')).toBeGreaterThan(0);
  expect(await reconcile()).toMatchObject({
    code: 0,
    findings: [],
    containers: expect.arrayContaining([
      expect.objectContaining({ container: 'mailroom-uploads', blobs: UPLOADS }),
    ]),
  });
}, 600_000);

it("the command exits 1 with findings under the owner's or its own credentials, and 2 without a capability", async () => {
  const { owner, processes } = sandbox.stack();
  const asOwner = {
    DATABASE_URL: owner.databaseUrl,
    STORAGE_CONNECTION_STRING: owner.storageConnectionString,
  };
  await (await queue('mailroom-scan-poison')).send('a forgery');
  const found = { code: 1, errors: [], findings: [{ code: 'poison_messages', count: 1 }] };

  expect(await reconcile(['--repair', '--prune', '--delete-orphan-blobs'], asOwner)).toMatchObject(
    found,
  );
  expect(await reconcile(['--repair'], processes.reconciler.env)).toMatchObject(found);
  expect(await reconcile(['--delete-orphan-blobs'], processes.reconciler.env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('provision --grant orphan-deletion'),
  });
  expect(await reconcile([], { RECONCILE_ORPHAN_GRACE_SECONDS: '60' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('must be more than UPLOAD_TIME_LIMIT_SECONDS'),
  });
});
