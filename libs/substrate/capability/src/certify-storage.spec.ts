import { BlobServiceClient, ContainerClient } from '@azure/storage-blob';
import { QueueClient } from '@azure/storage-queue';
import { StorageAccount } from '@mailroom/storage';
import { RecordedLog, WORD_COUNT_WORKER, useSystems } from '@mailroom/testing';
import { certifyStorage } from './certify-storage';

const systems = useSystems();
const TOMORROW = new Date(Date.now() + 86_400_000);

const kindsOf = (system) => system.manifests.flatMap(({ kinds }) => kinds.map(({ kind }) => kind));
const certify = (system, app, overrides = {}) =>
  certifyStorage(
    system.manifest(app),
    kindsOf(system),
    system.settings(app, overrides),
    new RecordedLog(),
  );
const uploadsUrl = (system, rights, expiry = TOMORROW) =>
  new StorageAccount(system.azurite.connectionString).sign(
    { type: 'container', name: 'mailroom-uploads', rights },
    expiry,
  );

/** What storage itself lets a URL do, whatever the app's code would try. */
async function permitted(operations) {
  const allowed = [];
  for (const [name, operation] of Object.entries(operations)) {
    if (
      await operation().then(
        () => true,
        (error) => error.statusCode !== 403,
      )
    )
      allowed.push(name);
  }
  return allowed;
}

function onContainer(url) {
  const container = new ContainerClient(url);
  const blob = container.getBlockBlobClient('some/blob');
  return permitted({
    read: () => blob.getProperties(),
    write: () => blob.upload('x', 1),
    delete: () => blob.delete(),
    list: () => container.listBlobsFlat().next(),
  });
}

function onQueue(url) {
  const queue = new QueueClient(url);
  return permitted({
    add: () => queue.sendMessage('x'),
    inspect: () => queue.peekMessages(),
    process: () => queue.receiveMessages(),
    renew: () => queue.updateMessage('id', 'receipt', undefined, 1),
  });
}

test('storage lets each app do only its own job', async () => {
  const system = await systems.install();

  const effective = {};
  for (const [app, settings] of Object.entries(system.credentials)) {
    await certify(system, app);
    for (const [name, url] of Object.entries(settings).filter(([name]) =>
      /^(BLOB|QUEUE)_/.test(name),
    )) {
      effective[`${app} ${name}`] = await (name.startsWith('BLOB')
        ? onContainer(url)
        : onQueue(url));
    }
  }

  expect(effective).toEqual({
    'api BLOB_UPLOADS_URL': ['read', 'write'],
    'dispatcher QUEUE_SCAN_URL': ['add'],
    'dispatcher QUEUE_SCAN_POISON_URL': ['add'],
    'dispatcher QUEUE_PURGE_URL': ['add'],
    'dispatcher QUEUE_PURGE_POISON_URL': ['add'],
    'purge-worker BLOB_UPLOADS_URL': ['delete'],
    'purge-worker QUEUE_PURGE_URL': ['process', 'renew'],
    'purge-worker QUEUE_PURGE_POISON_URL': ['add'],
    'reconciler BLOB_UPLOADS_URL': ['list'],
    'reconciler QUEUE_PURGE_URL': ['inspect'],
    'reconciler QUEUE_PURGE_POISON_URL': ['inspect'],
    'reconciler QUEUE_SCAN_URL': ['inspect'],
    'reconciler QUEUE_SCAN_POISON_URL': ['inspect'],
    'scan-worker BLOB_UPLOADS_URL': ['read'],
    'scan-worker QUEUE_SCAN_URL': ['process', 'renew'],
    'scan-worker QUEUE_SCAN_POISON_URL': ['add'],
  });
  expect(await onContainer(system.credentials.api.BLOB_UPLOADS_URL.split('?')[0])).toEqual([]);
});

test('an app refuses any storage credential but exactly its own, and never quotes it', async () => {
  const system = await systems.install();
  const { api, dispatcher } = system.credentials;
  const account = BlobServiceClient.fromConnectionString(
    system.azurite.connectionString,
  ).generateAccountSasUrl();
  const narrowedByHand = (await uploadsUrl(system, ['read', 'write', 'delete'])).replace(
    'sp=rwd',
    'sp=rw',
  );

  for (const [overrides, cause] of [
    [
      { BLOB_UPLOADS_URL: await uploadsUrl(system, ['read', 'write', 'list']) },
      'must have exactly "rw"',
    ],
    [{ BLOB_UPLOADS_URL: await uploadsUrl(system, ['read']) }, 'must have exactly "rw"'],
    [
      { BLOB_UPLOADS_URL: await uploadsUrl(system, ['read', 'write'], new Date(1000)) },
      'expired at',
    ],
    [{ BLOB_UPLOADS_URL: narrowedByHand }, 'Storage refuses BLOB_UPLOADS_URL'],
    [{ BLOB_UPLOADS_URL: account }, 'reaches the whole account'],
    [{ BLOB_UPLOADS_URL: dispatcher.QUEUE_SCAN_URL }, 'is not for the container mailroom-uploads'],
    [{ BLOB_UPLOADS_URL: 'nonsense' }, 'is not an http(s) URL'],
    [{ BLOB_UPLOADS_URL: '' }, 'Set BLOB_UPLOADS_URL'],
    [{ QUEUE_SCAN_URL: dispatcher.QUEUE_SCAN_URL }, 'was given QUEUE_SCAN_URL'],
    [
      { BLOB_REPORTS_URL: api.BLOB_UPLOADS_URL.replace('-uploads', '-reports') },
      'must have exactly "r"',
    ],
    [
      { STORAGE_CONNECTION_STRING: system.azurite.connectionString },
      'was given STORAGE_CONNECTION_STRING',
    ],
  ]) {
    const { message } = await certify(system, 'api', { ...api, ...overrides }).catch(
      (error) => error,
    );
    expect(message).toContain(cause);
    expect(message).not.toMatch(/sig=|AccountKey/);
  }
  const surplus = { ...system.credentials['scan-worker'], BLOB_REPORTS_URL_FILE: '/run/secret' };
  await expect(certify(system, 'scan-worker', surplus)).rejects.toThrow(
    'was given BLOB_REPORTS_URL',
  );
});

test("a queue's signature is checked too, though no probe may add to it", async () => {
  const system = await systems.install();
  const forged = new URL(system.credentials.dispatcher.QUEUE_SCAN_URL);
  forged.searchParams.set('sig', Buffer.alloc(32).toString('base64'));

  await expect(certify(system, 'dispatcher', { QUEUE_SCAN_URL: forged.href })).rejects.toThrow(
    'Storage refuses QUEUE_SCAN_URL',
  );
});

test("the dispatcher starts without a new worker's queues, but not without any", async () => {
  const system = await systems.install({ workers: [WORD_COUNT_WORKER] });
  const without = (prefix) => ({ [`${prefix}_URL`]: '', [`${prefix}_POISON_URL`]: '' });

  const { urls } = await certify(system, 'dispatcher', without('QUEUE_WORD_COUNT'));
  expect(urls.has('QUEUE_SCAN_URL')).toBe(true);
  expect(urls.has('QUEUE_WORD_COUNT_URL')).toBe(false);
  const queues = Object.keys(system.credentials.dispatcher).filter((name) => /^QUEUE_/.test(name));
  const none = Object.fromEntries(queues.map((name) => [name, '']));
  await expect(certify(system, 'dispatcher', none)).rejects.toThrow(/Set QUEUE_\w+_URL/);
});
