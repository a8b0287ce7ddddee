import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BlobServiceClient } from '@azure/storage-blob';
import { findPostgres, startAzurite, startClamd } from '@mailroom/local-services';
import { AppProcess, FaultProxy, until, useSystems } from '@mailroom/testing';
import { Sandbox } from '../fixtures/mailroom';
import { EnvFiles } from '../operator/env-files';
import { appsFolder } from '../operator/installation';

const DEVELOPMENT_ENGINE = {
  SCAN_ENGINE: 'development',
  ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true',
  DEPLOYMENT_ENVIRONMENT: 'test',
};

const sandbox = Sandbox.withCoreApps();
const systems = useSystems();
afterAll(() => sandbox.remove());

async function json(args: string[], env) {
  const { code, stdout, stderr } = await sandbox.run([...args, '--json'], env);
  if (code === 2) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

const uploadsIn = ({ connectionString }) =>
  BlobServiceClient.fromConnectionString(connectionString).getContainerClient('mailroom-uploads');

function startApps(system, credentials, names: string[]): AppProcess[] {
  return names.map((name) => {
    const settings = { ...credentials(name), ...DEVELOPMENT_ENGINE };
    const app = new AppProcess(join(appsFolder(), name, 'main.js'), settings);
    system.onClose(() => app.kill());
    return app;
  });
}

it('an older database on a copied container serves its documents and finishes its work', async () => {
  const old = await systems.install();
  const kept = await old.upload('kept');
  const waiting = await old.upload('waiting');
  const { etag } = await (await old.blobOf(kept)).getProperties();
  await old.tables.update('blob', { scanned_etag: etag }, { document_id: kept.documentId });
  for (const security_status of ['scanning', 'clean']) {
    const verdict = { security_status, engine_name: 'clamav' };
    await old.tables.update('document_version', verdict, { job_id: kept.jobId });
  }
  await old.tables.update('job', { status: 'succeeded' }, { id: kept.jobId });
  const lease = { status: 'running', lease_token: kept.jobId, lease_until: '2999-01-01' };
  await old.tables.update('job', lease, { id: waiting.jobId });

  // As docs/reference/backup.md says to.
  const programs = findPostgres().folder;
  const dump = sandbox.path('mailroom.dump');
  execFileSync(
    join(programs, 'pg_dump'),
    ['-Fc', '--enable-row-security', '-f', dump, old.ownerUrl],
    {
      env: { ...process.env, PGOPTIONS: '-c mailroom.background=on' },
    },
  );
  const newer = await old.blobOf(await old.upload('newer'));

  const { ownerUrl, owner, tables } = await systems.empty();
  await owner.query(`REVOKE ALL ON DATABASE ${new URL(ownerUrl).pathname.slice(1)} FROM PUBLIC`);
  execFileSync(join(programs, 'pg_restore'), ['--single-transaction', '-d', ownerUrl, dump]);
  const account = await startAzurite({ directory: sandbox.path('copy') });
  old.onClose(() => account.stop());
  const env = { DATABASE_URL: ownerUrl, STORAGE_CONNECTION_STRING: account.connectionString };
  await json(['provision', '--out', 'restored'], env);
  for await (const { name } of uploadsIn(old.azurite).listBlobsFlat()) {
    const bytes = await uploadsIn(old.azurite).getBlobClient(name).downloadToBuffer();
    await uploadsIn(account).getBlockBlobClient(name).uploadData(bytes);
  }

  expect(await json(['restored'], env)).toMatchObject({
    code: 0,
    checked: 2,
    renewed: 1,
    missing: [],
    different: [],
    shielded: [{ name: newer.name }],
    settled: { leases_ended: 1 },
  });

  const files = new EnvFiles(sandbox.path('restored'));
  const [api] = startApps(old, (app) => files.read(app), ['api', 'dispatcher', 'scan-worker']);
  const { key } = await json(['key', 'create', '--workspace', kept.workspaceId], env);
  await until(async () => (await tables.row('job', { id: waiting.jobId })).status === 'succeeded');
  const { port } = await api.logged('listening');
  for (const [text, { documentId }] of Object.entries({ kept, waiting })) {
    const url = `http://127.0.0.1:${port}/v1/documents/${documentId}/content`;
    const response = await fetch(url, { headers: { authorization: `Bearer ${key}` } });
    expect(await response.text()).toBe(text);
  }

  expect(await json(['shields', 'lift', `mailroom-uploads/${newer.name}`], env)).toMatchObject({
    lifted: 1,
  });
  expect(await json(['rescan', '--engine', 'development'], env)).toMatchObject({ started: 1 });
});

describe('doctor', () => {
  const withStatus = ({ checks }, wanted: string) =>
    checks.filter(({ status }) => status === wanted).map(({ name }) => name);

  it('passes a sound installation, and names each fault that is planted in it', async () => {
    const system = await systems.install();
    const clamd = await startClamd({ directory: sandbox.path('clamd') });
    system.onClose(() => clamd.stop());
    const env = {
      DATABASE_URL: system.ownerUrl,
      STORAGE_CONNECTION_STRING: system.azurite.connectionString,
      CLAMD_URL: clamd.url,
    };
    await json(['provision', '--out', 'env'], env);

    const sound = await json(['doctor', '--env-dir', 'env'], env);

    const files = new EnvFiles(sandbox.path('env'));
    const login = new URL(files.read('api').DATABASE_URL).username;
    await system.owner.query(system.server.grantExecute('start_rescans', login));
    const text = readFileSync(files.path('scan-worker'), 'utf8');
    writeFileSync(files.path('scan-worker'), text.replace(/se=\d{4}/, 'se=2001'));
    await system.queue('mailroom-scan-poison').sendMessage('nonsense');
    await system.upload();
    for (const security_status of ['scanning', 'clean']) {
      const verdict = { security_status, engine_name: 'development' };
      await system.tables.update('document_version', verdict);
    }
    const faulty = await json(['doctor', '--env-dir', 'env'], env);

    expect(sound).toMatchObject({ code: 0, healthy: true });
    expect(withStatus(sound, 'skipped')).toEqual([]);
    expect(faulty).toMatchObject({ code: 1, healthy: false });
    expect(withStatus(faulty, 'failed')).toEqual([
      'api database',
      'scan-worker storage',
      'scan-worker SAS expiry',
    ]);
    expect(withStatus(faulty, 'warning')).toEqual([
      'verdicts',
      'queue mailroom-scan',
      'signatures',
    ]);
    expect(JSON.stringify(faulty)).not.toMatch(/sig=|Mr1-/);
  });

  it('ends by itself when the database, storage and scanner are all silent', async () => {
    const system = await systems.empty();
    const silent = await FaultProxy.to(system.server.port);
    system.onClose(() => silent.close());
    silent.intercept(() => 'hold');

    const result = await json(['doctor'], {
      DATABASE_URL: silent.reroute(system.ownerUrl),
      STORAGE_CONNECTION_STRING: system.azurite.connectionString.replaceAll(
        /127\.0\.0\.1:\d+/g,
        `127.0.0.1:${silent.port}`,
      ),
      CLAMD_URL: `tcp://127.0.0.1:${silent.port}`,
      DEPENDENCY_WAIT_SECONDS: '1',
    });

    expect(result.code).toBe(1);
    expect(withStatus(result, 'failed')).toEqual(
      expect.arrayContaining(['database', 'container mailroom-uploads', 'scanner']),
    );
    expect(result.checks[0].detail).toBe('No answer in 1 s.');
  });
});

it.each([
  [['rescan'], 'Say what to rescan'],
  [['rescan', '--since', '1d', '--before', '2d'], 'must be earlier'],
  [['shields', 'lift'], 'or --all'],
  [['doctor'], 'Give --data-dir'],
])('%j exits 2 and says why', async (args, cause) => {
  expect(await sandbox.run(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
