import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { startAzurite, startClamd, startPostgres, type LocalService } from './index';

// mkdtemp's folder is closed to other users, which matters when the tests run as root.
const parent = mkdtempSync(join(tmpdir(), 'mailroom-'));
const awkward = join(parent, `it's "Büro" 書類 $HOME`, 'long'.repeat(60), 'path'.repeat(60));
const started: LocalService[] = [];

async function track<Service extends LocalService>(starting: Promise<Service>): Promise<Service> {
  const service = await starting;
  started.push(service);
  return service;
}

async function query(url: string, sql: string): Promise<unknown[]> {
  const client = new Client(url);
  try {
    await client.connect();
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

afterEach(() => Promise.all(started.splice(0).map((service) => service.stop())));
afterAll(() => rmSync(parent, { recursive: true }));

describe('PostgreSQL, in an awkward path below a private folder', () => {
  const options = { directory: join(awkward, 'postgres'), durable: false };

  it('gives the owner a UTF-8 database and no way around row-level security', async () => {
    const { ownerUrl } = await track(startPostgres(options));

    const rows = await query(
      ownerUrl,
      `SELECT rolsuper, rolbypassrls, rolcreaterole, current_setting('server_encoding') AS encoding
       FROM pg_roles WHERE rolname = session_user`,
    );

    expect(rows).toEqual([
      { rolsuper: false, rolbypassrls: false, rolcreaterole: true, encoding: 'UTF8' },
    ]);
    expect(statSync(parent).mode & 0o777).toBe(0o700);
    expect(statSync(join(options.directory, 'secrets.json')).mode & 0o777).toBe(0o600);
  });

  it('refuses a wrong password', async () => {
    const { port } = await track(startPostgres(options));

    await expect(query(`postgres://postgres:x@127.0.0.1:${port}`, 'SELECT 1')).rejects.toThrow(
      'password authentication failed',
    );
  });

  it('keeps its address and data across a restart', async () => {
    const postgres = await track(startPostgres(options));
    await query(postgres.ownerUrl, 'CREATE TABLE kept AS SELECT 1 AS one');
    const { pid } = postgres;

    await postgres.restart();

    expect(postgres.pid).not.toBe(pid);
    expect(await query(postgres.ownerUrl, 'TABLE kept')).toEqual([{ one: 1 }]);
  });
});

it('Azurite keeps its own key, and logs no request', async () => {
  const directory = join(awkward, 'azurite');
  const first = await track(startAzurite({ directory }));
  const response = await fetch(`http://127.0.0.1:${first.blobPort}/mailroom/c/b?sig=secret`);
  await response.text();
  await first.stop();

  const { blobPort, queuePort } = first;
  const second = await track(startAzurite({ directory, blobPort, queuePort }));

  expect(response.ok).toBe(false);
  expect(second.connectionString).toBe(first.connectionString);
  expect(readFileSync(join(directory, 'azurite.log'), 'utf8')).not.toContain('secret');
});

describe('clamd', () => {
  const directory = join(awkward, 'clamd');

  it('runs with the shipped scan settings, except those that are overridden', async () => {
    await track(startClamd({ directory, config: { AlertEncrypted: 'no' } }));

    const lines = readFileSync(join(directory, 'clamd.conf'), 'utf8').split('\n');

    expect(lines).toContain('AlertExceedsMax yes');
    expect(lines.filter((line) => line.startsWith('AlertEncrypted '))).toEqual([
      'AlertEncrypted no',
    ]);
  });

  it('reports why it could not start', async () => {
    await expect(startClamd({ directory, config: { NoSuchSetting: 'yes' } })).rejects.toThrow(
      /clamd could not start.*NoSuchSetting/s,
    );
  });
});
