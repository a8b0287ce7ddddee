// Runs the commands of docs/reference/backup.md as they are written there.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@mailroom/database';
import { findPostgres, installationRoot, startClamd } from '@mailroom/local-services';
import { startBlankServer, useSystems } from '@mailroom/testing';
import { Sandbox } from '../fixtures/mailroom';

const page = readFileSync(join(installationRoot(), 'docs/reference/backup.md'), 'utf8');
const blocks = [...page.matchAll(/```\w+\n([^`]+)```/g)].map(([, code]) => code);
const documented = (word) => blocks.find((code) => code.includes(word));

const sandbox = new Sandbox();
const systems = useSystems();
mkdirSync(sandbox.path('bin'));
symlinkSync(join(installationRoot(), 'tools/cli/bin/mailroom.cjs'), sandbox.path('bin/mailroom'));
afterAll(() => sandbox.remove());

function shell(script, env) {
  const PATH = [sandbox.path('bin'), findPostgres().folder, process.env.PATH].join(':');
  const options = { cwd: sandbox.folder, env: { PATH, ...env }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], options);
  return { status, output: stdout + stderr };
}

function succeed(script, env) {
  const { status, output } = shell(script, env);
  if (status !== 0) throw new Error(`${script}\nexited ${status}:\n${output}`);
}

const environmentOf = ({ ownerUrl, azurite }) => ({
  DATABASE_URL: ownerUrl,
  STORAGE_CONNECTION_STRING: azurite.connectionString,
});

/** A server with none of Mailroom's roles, and an administrator like a managed server's. */
async function secondServer(system) {
  const server = await startBlankServer(sandbox.path('second'));
  const superuserUrl = server.administratorUrl('postgres://host/postgres');
  system.onClose(() => server.stop());
  const superuser = await system.connect(superuserUrl);
  await superuser.query('DROP DATABASE mailroom WITH (FORCE)');
  await superuser.query(`DROP ROLE mailroom_owner;
    CREATE ROLE administrator LOGIN CREATEROLE CREATEDB PASSWORD 'secret'`);
  return (login, database) => `postgres://${login}@127.0.0.1:${server.port}/${database}`;
}

/** Every row in the dump, by table. */
function dumped() {
  const { output } = shell('pg_restore --data-only -f - mailroom.dump', {});
  const copies = output.matchAll(/^COPY mailroom\.(\w+) .*\n([^]*?)^\\\.$/gm);
  return Object.fromEntries(
    [...copies].map(([, table, rows]) => [table, rows.split('\n').slice(0, -1).sort()]),
  );
}

test('a backup, restored on another server with no superuser, can be backed up again whole', async () => {
  const system = await systems.install();
  await system.upload('ours');
  await system.upload('theirs', await system.createWorkspace());
  succeed('mailroom provision --out credentials', environmentOf(system));
  succeed(documented('pg_dump'), environmentOf(system));
  const first = dumped();

  const urlOf = await secondServer(system);
  const clamd = await startClamd({ directory: sandbox.path('clamd') });
  system.onClose(() => clamd.stop());
  const env = {
    ...environmentOf(system),
    DATABASE_URL: urlOf('mailroom_owner:OWNER_PASSWORD', 'mailroom'),
    CLAMD_URL: clamd.url,
  };
  const administrator = await system.connect(urlOf('administrator:secret', 'postgres'));
  for (const statement of documented('CREATE ROLE').trim().split('\n')) {
    await administrator.query(statement);
  }
  succeed(documented('pg_restore'), env);
  const tooEarly = shell(documented('pg_dump'), env);
  // It ends with `doctor`, which certifies each app's login.
  succeed(documented('mailroom restored'), env);
  rmSync(sandbox.path('mailroom.dump'));
  succeed(documented('pg_dump'), env);

  expect(tooEarly).toEqual({ status: 1, output: expect.stringContaining('mailroom_background') });
  expect(first.document).toHaveLength(2);
  const { workspace, document, document_version, blob, job } = first;
  expect(dumped()).toMatchObject({ workspace, document, document_version, blob, job });
  const stranger = `CREATE ROLE stranger LOGIN PASSWORD 'secret'`;
  await administrator.query(stranger);
  await expect(Database.connect(urlOf('stranger:secret', 'mailroom'))).rejects.toThrow(
    'permission denied for database',
  );
});

test('a first installation begins with the SQL that a restore does', () => {
  const deploying = readFileSync(join(installationRoot(), 'docs/deploying.md'), 'utf8');

  expect(deploying).toContain(documented('CREATE ROLE').replace(/^ +/gm, ''));
});

test('a dump without the flag fails, and leaves nothing that looks like a backup', async () => {
  const system = await systems.install();
  rmSync(sandbox.path('mailroom.dump'), { force: true });

  const dump = shell(documented('pg_dump').replace(/^PGOPTIONS='.*?'/, ''), environmentOf(system));

  expect(dump).toEqual({ status: 1, output: expect.stringContaining('Set PGOPTIONS') });
  expect(existsSync(sandbox.path('mailroom.dump'))).toBe(false);
});

test('an owner who has lost the marker role is refused, until `migrate` gives it back', async () => {
  const system = await systems.install();
  const { jobId } = await system.upload();
  const env = environmentOf(system);
  succeed('mailroom provision --out kept', env);
  await system.owner.query('REVOKE mailroom_background FROM CURRENT_USER');

  const commands = [
    ['restored'],
    ['reconcile', '--delete-orphan-blobs'],
    ['provision', '--out', 'kept', '--retire-keys'],
    ['rescan', '--all'],
    ['jobs', 'list'],
    ['doctor'],
  ];
  for (const command of commands) {
    const { code, stdout, stderr } = await sandbox.run(command, env);
    expect({ command, code, output: stdout + stderr }).toEqual({
      command,
      code: command[0] === 'doctor' ? 1 : 2,
      output: expect.stringContaining('lacks the role mailroom_background'),
    });
  }
  expect(shell(documented('pg_dump'), env).status).toBe(1);

  succeed('mailroom migrate', env);

  expect((await sandbox.run(['jobs', 'list', '--json'], env)).stdout).toContain(jobId);
});
