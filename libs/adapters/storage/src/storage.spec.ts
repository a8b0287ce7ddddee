import { randomBytes, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { FaultProxy, useSystems } from '@mailroom/testing';
import { BlobContainer } from './blob-container';
import { Storage } from './storage';

const systems = useSystems();
const MIB = 1024 * 1024;
const { signal } = new AbortController();

async function setUp() {
  const system = await systems.install();
  const proxy = await FaultProxy.to(system.azurite.blobPort);
  system.onClose(() => proxy.close());
  const container = new BlobContainer(() => proxy.reroute(system.credentials.api.BLOB_UPLOADS_URL));
  const read = async (name, options = {}) =>
    buffer((await container.read(name, { signal, ...options })).chunks);
  return { system, proxy, container, read, name: randomUUID() };
}

function* inChunks(bytes) {
  for (let at = 0; at < bytes.length; at += MIB / 4) yield bytes.subarray(at, at + MIB / 4);
}

test.each([0, 1, 4 * MIB, 4 * MIB + 1, 13 * MIB + 7])(
  '%i bytes come back as they went in',
  async (size) => {
    const { container, read, name } = await setUp();
    const bytes = randomBytes(size);

    await container.write(name, Readable.from(inChunks(bytes)));

    expect((await read(name)).equals(bytes)).toBe(true);
  },
);

test.each([10, 9 * MIB])('content that breaks off after %i bytes leaves no blob', async (size) => {
  const { container, read, name } = await setUp();
  async function* broken() {
    yield* inChunks(Buffer.alloc(size));
    throw new Error('the client left');
  }

  await expect(container.write(name, broken())).rejects.toThrow('the client left');

  await expect(read(name)).rejects.toMatchObject({ reason: 'blob_missing' });
});

test('a write whose answer is lost succeeds, and no write replaces a blob', async () => {
  const { proxy, container, read, name } = await setUp();
  let answers = 0;
  proxy.intercept((_, from) => (from === 'server' && (answers += 1) === 1 ? 'cut' : 'pass'));

  await container.write(name, Readable.from([Buffer.from('first')]));
  await container.write(name, Readable.from([Buffer.from('second')]));

  expect(answers).toBeGreaterThan(2);
  expect(String(await read(name))).toBe('first');
});

test('a download that is cut midway throws instead of ending', async () => {
  const { proxy, container, read, name } = await setUp();
  await container.write(name, Readable.from(inChunks(Buffer.alloc(2 * MIB))));
  proxy.intercept((_, from, link) =>
    from === 'server' && link.server.length > MIB / 2 ? 'cut' : 'pass',
  );

  await expect(read(name)).rejects.toThrow(
    /storage is unavailable: a download stopped after \d+ of 2097152/,
  );
});

test('a read pinned to an ETag refuses other bytes', async () => {
  const { container, read, name } = await setUp();
  await container.write(name, Readable.from([Buffer.from('0123456789')]));
  const { etag } = await container.read(name, { signal });

  expect(String(await read(name, { etag, range: { offset: 2, count: 3 } }))).toBe('234');
  await expect(read(name, { etag: '"0x1"' })).rejects.toMatchObject({
    reason: 'integrity_mismatch',
  });
});

test('a message is deleted with its latest receipt, also while a renewal is under way', async () => {
  const { system } = await setUp();
  await system.queue('mailroom-scan').sendMessage('wake up');
  const [message] = await new Storage(system.settings('scan-worker'))
    .queue('mailroom-scan')
    .receive(1, 60);

  await Promise.all([message.hideFor(61), message.hideFor(62), message.delete()]);

  expect(await system.depth('mailroom-scan')).toBe(0);
});

test('a stale receipt neither deletes a redelivered message nor fails', async () => {
  const { system } = await setUp();
  const queue = new Storage(system.settings('scan-worker')).queue('mailroom-scan');
  await system.queue('mailroom-scan').sendMessage('wake up');
  const [first] = await queue.receive(1, 60);
  await first.hideFor(0);
  expect(await queue.receive(1, 60)).toMatchObject([{ body: 'wake up' }]);

  await first.delete();

  expect(await system.depth('mailroom-scan')).toBe(1);
});
