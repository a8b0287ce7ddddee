import { Metrics, Settings } from '@mailroom/runtime';
import { Storage, StorageAccount } from '@mailroom/storage';
import { RecordedLog, WORD_COUNT_WORKER, useSystems } from '@mailroom/testing';
import { certifyStorage } from './certify-storage';
import { RotationReport } from './rotation-report';
import { StorageUrls } from './storage-urls';

const systems = useSystems();
const DAY_MS = 86_400_000;

async function start(app) {
  const system = await systems.install();
  const environment = { ...system.credentials[app] };
  const settings = new Settings(environment);
  const log = new RecordedLog();
  const metrics = new Metrics();
  const kinds = system.manifests.flatMap((manifest) => manifest.kinds.map(({ kind }) => kind));
  const certified = await certifyStorage(system.manifest(app), kinds, settings, log);
  const report = new RotationReport(log, metrics);
  const urls = new StorageUrls(system.manifest(app), certified, settings, report);
  const sign = (rights, days) =>
    new StorageAccount(system.azurite.connectionString).sign(
      { type: 'container', name: 'mailroom-uploads', rights },
      new Date(Date.now() + days * DAY_MS),
    );
  return { system, environment, log, metrics, urls, sign };
}

test('a replaced SAS is used only if it passes what the first one did', async () => {
  const { system, environment, log, urls, sign } = await start('api');
  const first = environment.BLOB_UPLOADS_URL;
  const tooWide = await sign(['read', 'write', 'list'], 100);

  for (const url of [tooWide, tooWide, tooWide.replace('sp=rwl', 'sp=rw'), '']) {
    environment.BLOB_UPLOADS_URL = url;
    await urls.refresh();
    expect(urls.secret('BLOB_UPLOADS_URL')).toBe(first);
  }
  environment.BLOB_UPLOADS_URL = await sign(['read', 'write'], 100);
  await urls.refresh();
  environment.QUEUE_SCAN_URL = system.credentials.dispatcher.QUEUE_SCAN_URL;
  await urls.refresh();

  expect(urls.secret('BLOB_UPLOADS_URL')).toBe(environment.BLOB_UPLOADS_URL);
  expect(() => urls.secret('QUEUE_SCAN_URL')).toThrow('Set QUEUE_SCAN_URL');
  expect(log.lines.map(({ msg, error }) => error?.message ?? msg)).toEqual([
    expect.stringContaining('must have exactly "rw"'),
    expect.stringContaining('Storage refuses BLOB_UPLOADS_URL'),
    'credential rotated',
    expect.stringContaining('was given QUEUE_SCAN_URL'),
  ]);
});

test('a running dispatcher takes up the queue of a kind that is provisioned later', async () => {
  const { system, environment, urls } = await start('dispatcher');
  const queue = new Storage(urls).queue('mailroom-word-count');
  await expect(queue.send('early')).rejects.toThrow('Set QUEUE_WORD_COUNT_URL');

  await system.install({ workers: [WORD_COUNT_WORKER] });
  Object.assign(environment, system.credentials.dispatcher);
  await urls.refresh();
  await queue.send('wake up');

  expect(await system.peek('mailroom-word-count')).toEqual(['wake up']);
});

test('the warning for a SAS of one day comes in its last two hours', () => {
  const log = new RecordedLog();
  const report = new RotationReport(log, new Metrics());
  const withHoursLeft = (hours) => {
    const expiresOn = new Date(Date.now() + hours * 3_600_000);
    return { startsOn: new Date(expiresOn.getTime() - DAY_MS), expiresOn };
  };

  report.expiry('BLOB_UPLOADS_URL', withHoursLeft(2.1));
  report.expiry('QUEUE_SCAN_URL', withHoursLeft(1.9));

  expect(log.lines).toMatchObject([{ level: 'warn', setting: 'QUEUE_SCAN_URL' }]);
});

test('a gauge follows the SAS in use, and its last 30 days bring one warning a day', async () => {
  const { environment, log, metrics, urls, sign } = await start('api');
  const warnings = () => log.lines.filter(({ level }) => level === 'warn');
  const daysLeftWith = async (days) => {
    environment.BLOB_UPLOADS_URL = await sign(['read', 'write'], days);
    await urls.refresh();
    await urls.refresh();
    const gauge = metrics.registry.getSingleMetric('mailroom_sas_expiry_timestamp_seconds');
    return Math.round(((await gauge.get()).values[0].value * 1000 - Date.now()) / DAY_MS);
  };

  expect(await daysLeftWith(31)).toBe(31);
  expect(warnings()).toEqual([]);
  expect(await daysLeftWith(29)).toBe(29);
  expect(warnings()).toMatchObject([{ setting: 'BLOB_UPLOADS_URL' }]);

  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + DAY_MS);
  await urls.refresh();
  clock.mockRestore();
  expect(warnings()).toHaveLength(2);
});
