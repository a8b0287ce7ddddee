import { chownSync, statSync } from 'node:fs';
import { Database } from '@mailroom/database';
import { makeCertificate, until } from '@mailroom/testing';
import { Site } from './fixtures/site';

const site = Site.use();

/** The URL names another machine, and its `host` parameter leads back to the test's own server. */
function isEncryptedAsRemote(): Promise<boolean> {
  const url = new URL(site.postgres.ownerUrl);
  const query = `host=${url.hostname}`;
  url.hostname = 'database.invalid';
  return isEncrypted(query, url.href);
}

async function isEncrypted(query: string, url = site.postgres.ownerUrl): Promise<boolean> {
  const database = await Database.connect(`${url}?${query}`);
  const [{ ssl }] = await database.query(
    'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()',
  );
  await database.close();
  return ssl;
}

/** Has the running server present a new certificate, and returns its file. */
async function serve(name: string, subject?: string): Promise<string> {
  const data = site.path('database/cluster/data');
  const { certFile, keyFile } = makeCertificate(`${data}/${name}`, subject);
  chownSync(keyFile, statSync(data).uid, statSync(data).gid);

  const server = await Database.connect(site.postgres.superuserUrl);
  await server.query(`ALTER SYSTEM SET ssl_cert_file = '${name}.crt'`);
  await server.query(`ALTER SYSTEM SET ssl_key_file = '${name}.key'`);
  await server.query('ALTER SYSTEM SET ssl = on');
  await server.query('SELECT pg_reload_conf()');
  await until(
    async () => (await server.query('SHOW ssl_key_file'))[0].ssl_key_file === `${name}.key`,
  );
  await server.close();
  return certFile;
}

test.each(['require', 'verify-full'])('%s refuses a server without TLS', async (mode) => {
  await expect(isEncrypted(`sslmode=${mode}`)).rejects.toThrow('does not support SSL');
});

test('with no sslmode, a connection to another machine uses TLS as soon as its server has it', async () => {
  expect(await isEncryptedAsRemote()).toBe(false);
  await serve('first');
  expect(await isEncryptedAsRemote()).toBe(true);
});

test('verify-full connects only to a server that the given authority vouches for', async () => {
  const authority = await serve('right');
  const stranger = makeCertificate(site.path('stranger')).certFile;

  expect(await isEncrypted(`sslmode=verify-full&sslrootcert=${authority}`)).toBe(true);
  await expect(isEncrypted(`sslmode=verify-full&sslrootcert=${stranger}`)).rejects.toThrow(
    /certificate/,
  );
  await expect(isEncrypted('sslmode=verify-full')).rejects.toThrow(/certificate/);
});

test('a certificate for another host passes require, and not verify-full', async () => {
  const authority = await serve('other', 'DNS:elsewhere.invalid');

  await expect(isEncrypted(`sslmode=verify-full&sslrootcert=${authority}`)).rejects.toThrow(
    /does not match/,
  );
  expect(await isEncrypted('sslmode=require')).toBe(true);
  expect(await isEncrypted('sslmode=disable')).toBe(false);
});
