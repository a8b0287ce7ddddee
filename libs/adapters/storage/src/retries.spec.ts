import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { useSystems } from '@mailroom/testing';
import { BlobContainer } from './blob-container';
import { Queue } from './queue';
import { storageCall } from './storage-call';

const systems = useSystems();
const { signal } = new AbortController();
const CODES = { 500: 'OperationTimedOut', 503: 'ServerBusy', 403: 'AuthenticationFailed' };
const content = (bytes) => Readable.from([bytes.subarray(0, -1), bytes.subarray(-1)]);

/** Stands before Azurite, and answers a request itself whenever `refusal` gives a status. */
async function gate(system, url, refusal) {
  const address = new URL(url);
  const { port } = address;
  const arrivals = [];
  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    const status = refusal(arrivals.push({ at: performance.now(), path }));
    if (status === undefined) {
      const onward = forward({ host: '127.0.0.1', port, method, path, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      request.pipe(onward);
      return;
    }
    const code = CODES[status];
    const quoted = path.replaceAll('&', '&amp;');
    request.resume().on('end', () => {
      response.writeHead(status, { 'x-ms-error-code': code, 'content-type': 'application/xml' });
      response.end(`<Error><Code>${code}</Code><Message>${quoted}</Message></Error>`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  system.onClose(() => server.close().closeAllConnections());
  address.port = server.address().port;
  return { url: () => address.href, arrivals };
}

const twiceEach = (count) => [undefined, 503, 500][count % 3];

test.each([
  [2, 1],
  [4 * 1024 * 1024 + 1, 3],
])('a blob of %i bytes, written in %i calls, outlasts throttling', async (size, calls) => {
  const system = await systems.install();
  const { url, arrivals } = await gate(system, system.credentials.api.BLOB_UPLOADS_URL, twiceEach);
  const container = new BlobContainer(url);
  const name = randomUUID();
  const bytes = randomBytes(size);

  const etag = await container.write(name, content(bytes));
  expect(arrivals).toHaveLength(3 * calls);

  const { chunks } = await container.read(name, { signal, etag });
  expect((await buffer(chunks)).equals(bytes)).toBe(true);
});

test('a write whose content breaks off fails only once its last block has been answered', async () => {
  const system = await systems.install();
  const { url, arrivals } = await gate(system, system.credentials.api.BLOB_UPLOADS_URL, twiceEach);
  async function* brokenOff() {
    yield* content(randomBytes(4 * 1024 * 1024 + 1));
    throw new Error('The sender has gone.');
  }

  await expect(new BlobContainer(url).write(randomUUID(), brokenOff())).rejects.toThrow('has gone');

  expect(arrivals).toHaveLength(3);
});

test('a message outlasts throttling at every step', async () => {
  const system = await systems.install();
  const queueOf = async (app) =>
    new Queue((await gate(system, system.credentials[app].QUEUE_SCAN_URL, twiceEach)).url);

  await (await queueOf('dispatcher')).send('wake up');
  const messages = await (await queueOf('scan-worker')).receive(32, 60);
  expect(messages).toMatchObject([{ body: 'wake up' }]);
  await messages[0].hideFor(61);
  await messages[0].delete();

  expect(await system.depth('mailroom-scan')).toBe(0);
});

test('lasting throttling gets five tries at growing gaps, and an error with no signature', async () => {
  const system = await systems.install();
  const signed = system.credentials.dispatcher.QUEUE_SCAN_URL;
  const { url, arrivals } = await gate(system, signed, () => 503);

  const error = await new Queue(url).send('wake up').catch((thrown) => thrown);

  expect(error).toMatchObject({ status: 503, code: 'ServerBusy' });
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain('sig=');
  expect(arrivals).toHaveLength(5);
  for (const [index, leastMs] of [0, 90, 290, 690].entries()) {
    expect(arrivals[index + 1].at - arrivals[index].at).toBeGreaterThan(leastMs);
  }
});

test('a refused credential is not tried again, and its replacement serves the next call', async () => {
  const system = await systems.install();
  const signed = system.credentials.api.BLOB_UPLOADS_URL;
  const refusing = await gate(system, signed, () => 403);
  let url = refusing.url();
  const container = new BlobContainer(() => url);

  await expect(container.probe()).rejects.toMatchObject({ status: 403 });
  url = signed;
  await container.probe();

  expect(refusing.arrivals).toHaveLength(1);
});

test('a caller that gives up ends the tries', async () => {
  const system = await systems.install();
  const caller = new AbortController();
  const { url, arrivals } = await gate(system, system.credentials.api.BLOB_UPLOADS_URL, (count) => {
    if (count === 3) caller.abort(new Error('draining'));
    return 503;
  });

  const reading = new BlobContainer(url).read('name', { signal: caller.signal });

  await expect(reading).rejects.toThrow('draining');
  expect(arrivals).toHaveLength(3);
});

test('the time limit ends a call that ignores its signal, as a wait for a token does', async () => {
  await expect(storageCall(() => new Promise(() => undefined), { timeoutMs: 1 })).rejects.toThrow(
    'no answer in 1 ms',
  );
});
