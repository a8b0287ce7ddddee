import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { Database } from '@mailroom/database';
import { startAzurite } from '@mailroom/local-services';
import { until, type AppProcess } from '@mailroom/testing';
import type { Client } from './fixtures/client';
import { Site } from './fixtures/site';

const site = Site.use();
const replicas: Record<string, AppProcess[]> = {};
let clients: Client[];

const everyReplica = () => Object.values(replicas).flat();
const secret = (app, setting) => readFileSync(site.path('secrets', app, setting), 'utf8');
const hasLogged = (replica, msg, setting?) =>
  replica.lines.some((line) => line.msg === msg && line.setting === setting);

/** Uploads through one API replica, and downloads through the other. */
async function roundTrip(turn: number): Promise<void> {
  const writer = clients[turn % 2];
  const reader = clients[(turn + 1) % 2];
  const upload = await writer.upload(`file ${turn}`);
  expect(await reader.verdict(upload)).toMatchObject({ securityStatus: 'clean' });
  expect(await (await reader.content(upload)).text()).toBe(`file ${turn}`);
}

beforeAll(async () => {
  const azurite = await startAzurite({ directory: site.path('azurite') });
  site.onClose(() => azurite.stop());
  site.operator = {
    DATABASE_URL: site.postgres.ownerUrl,
    STORAGE_CONNECTION_STRING: azurite.connectionString,
  };
  await site.mailroom('migrate');
  await site.provision();
  // In turn: so many processes loading at once would starve Azurite past their timeouts.
  for (const app of site.apps) {
    replicas[app] = [site.launch(app), site.launch(app)];
    await Promise.all(replicas[app].map((replica) => replica.logged('started')));
  }
  clients = await site.clients(replicas.api);
});

test('two replicas of every built app run on their own secrets alone, and share the work', async () => {
  for (const replica of everyReplica()) {
    expect(await replica.readiness()).toEqual({ status: 'ready', waitingFor: [] });
  }

  const workers = replicas['scan-worker'];
  await until(async () => {
    await Promise.all([0, 1, 2, 3].map(roundTrip));
    return workers.every(({ lines }) => lines.some(({ jobId }) => jobId));
  });
});

test('credentials are rotated and retired under uploads, and no request fails', async () => {
  const oldLogin = secret('api', 'DATABASE_URL');
  let trips = 0;
  let done = false;
  const load = Promise.all(
    [0, 1].map(async (first) => {
      for (let turn = first; !done; turn += 1, trips += 1) await roundTrip(turn);
    }),
  );
  const rotate = async () => {
    await site.provision('--rotate');
    for (const app of site.apps) {
      const settings = readdirSync(site.path('secrets', app));
      for (const setting of settings.filter((name) => name.endsWith('_URL'))) {
        await until(() => replicas[app].every((r) => hasLogged(r, 'credential rotated', setting)));
      }
    }
    await site.provision('--retire');
    const tripsBefore = trips;
    await until(() => trips >= tripsBefore + 10);
  };

  await Promise.all([load, rotate().finally(() => (done = true))]);

  await expect(Database.connect(oldLogin)).rejects.toThrow('refused the connection');
  for (const replica of everyReplica()) {
    expect(replica.running).toBe(true);
    expect(replica.lines.filter(({ level }) => level === 'error')).toEqual([]);
    expect(hasLogged(replica, 'waiting for a dependency')).toBe(false);
  }
  expect(await (await replicas.api[0].operations('/metrics')).text()).toMatch(
    /^mailroom_sas_expiry_timestamp_seconds\{setting="BLOB_UPLOADS_URL"\} \d{10}$/m,
  );
});

test("a running app refuses the owner's login, and carries on with its own", async () => {
  const own = secret('api', 'DATABASE_URL');
  writeFileSync(site.path('secrets/api/DATABASE_URL'), site.postgres.ownerUrl);

  const refusal = await replicas.api[0].logged('new credential refused: it is not in use');

  expect(refusal.error.message).toMatch(/login mailroom_owner .* which it must not/);
  await roundTrip(0);
  writeFileSync(site.path('secrets/api/DATABASE_URL'), own);
});

test("provisioning again keeps secrets and the operator's files, and removes stale ones", async () => {
  const kept = ['BLOB_UPLOADS_URL', 'DATABASE_URL'].map((setting) => secret('api', setting));
  writeFileSync(site.path('secrets/api/BLOB_GONE_URL'), 'stale');
  writeFileSync(site.path('secrets/api/OWN_SECRET'), 'kept');

  await site.provision('--out', 'env');

  expect(secret('api', 'OWN_SECRET')).toBe('kept');
  expect(readdirSync(site.path('secrets/api'))).not.toContain('BLOB_GONE_URL');
  expect(['BLOB_UPLOADS_URL', 'DATABASE_URL'].map((name) => secret('api', name))).toEqual(kept);
  expect(readFileSync(site.path('env/api.env'), 'utf8')).toContain(`DATABASE_URL=${kept[1]}\n`);
  expect(statSync(site.path('secrets/api/DATABASE_URL')).mode & 0o777).toBe(0o600);
});

test('--retire with the wrong folder does not remove the logins in use', async () => {
  await expect(site.mailroom('provision', '--retire', '--out', 'typo')).rejects.toThrow(
    'Found no credentials for api',
  );

  await roundTrip(0);
});
