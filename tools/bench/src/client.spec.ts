import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from './client';
import { smallSamples } from './samples';

const infected = smallSamples(25, 1000).find(({ verdict }) => verdict === 'malicious')!;

test.each([
  ['skips the scan', { securityStatus: 'clean', sha256: infected.sha256 }, 'clean, not malicious'],
  ['stores other bytes', { securityStatus: 'malicious', sha256: '0' }, 'wrong digest'],
])('a contender that %s fails the run', async (_, currentVersion, message) => {
  const server = createServer((_, response) => {
    response.end(JSON.stringify({ id: 'one', currentVersion }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = new Client({ url, key: 'key' }, new AbortController().signal);
  try {
    await expect(client.upload(infected)).rejects.toThrow(message);
  } finally {
    client.close();
    server.close();
  }
});
