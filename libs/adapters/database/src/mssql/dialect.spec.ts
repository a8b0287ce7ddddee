import { once } from 'node:events';
import { createServer } from 'node:net';
import { ConfigurationError, DependencyUnavailable } from '@mailroom/runtime';
import driver from 'mssql';
import { QueryFailedError } from 'typeorm';
import { Database } from '../database';
import { mssql } from './dialect';

// These tests reach the real driver, but no server.
const options = (url) => mssql.connectionOptions(url, { poolSize: 2 });

test('a URL is read with its escapes, and verifies the server unless told otherwise', () => {
  expect(options('mssql://app:p%40ss%2Fw%25rd@[::1]/mail%20room')).toMatchObject({
    host: '::1',
    port: 1433,
    username: 'app',
    password: 'p@ss/w%rd',
    database: 'mail room',
  });
  // driver.spec.ts shows that an address is verified too, by a guard of ours.
  expect(options('mssql://a:b@db/m').extra.options).toMatchObject({
    encrypt: true,
    trustServerCertificate: false,
  });
  expect(options('mssql://a:b@db:14/m?sslmode=require').extra.options).toMatchObject({
    encrypt: true,
    trustServerCertificate: true,
  });
  expect(options('mssql://a:b@db/m?sslmode=disable').extra.options.encrypt).toBe(false);
});

test.each([
  ['mssql://a:hunter2@db/m?encrypt=false', 'takes only sslmode, sslrootcert'],
  ['mssql://a:hunter2@db/m?sslmode=prefer', 'sslmode of verify-full, require, disable'],
  ['mssql://a:hunter2@db/m?sslrootcert=/absent.pem', 'sslrootcert that cannot be read'],
  ['mssql://a:hunter2@db/m?sslmode=require&sslrootcert=x', 'needs sslmode=verify-full'],
  ['mssql://a:hunter2%@db/m', 'not written as %25'],
  ['mssql://db:1433;database=m;password=hunter2', 'must look like'],
])('%s is refused with its cause, and never quoted', async (url, cause) => {
  const error = await Database.connect(url).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(ConfigurationError);
  expect(error.message).toContain(cause);
  expect(error.message).not.toContain('hunter2');
});

test('a server that hangs up, or is not there, is an outage', async () => {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `mssql://a:b@127.0.0.1:${server.address().port}/m`;

  await expect(Database.connect(url)).rejects.toThrow(DependencyUnavailable);
  await once(server.close(), 'close');
  await expect(Database.connect(url)).rejects.toThrow(DependencyUnavailable);
});

test.each([
  ...[1205, 615, 926, 4060, 4221, 10928, 10929, 40501, 40613, 49918, 49919, 49920].map((number) => [
    number,
    'transient',
  ]),
  [40197, 'unavailable'],
  [229, 'denied'],
  [50403, 'denied'],
  [2812, 'not_migrated'],
  [547, 'other'],
  [50000, 'other'],
])('error %i is %s, bare or wrapped by TypeORM', (number, fault) => {
  const error = new driver.RequestError(
    Object.assign(new Error(), { info: { number } }),
    'EREQUEST',
  );

  expect(mssql.classify(error)).toBe(fault);
  expect(mssql.classify(new QueryFailedError('', [], error))).toBe(fault);
});

test('a wrong password is a refusal, and a database that is waking up is not', () => {
  const login = (message) => mssql.classify(new driver.ConnectionError(message, 'ELOGIN'));

  expect(login("Login failed for user 'app'.")).toBe('refused');
  expect(login("Database 'm' on server 's' is not currently available.")).toBe('transient');
});
