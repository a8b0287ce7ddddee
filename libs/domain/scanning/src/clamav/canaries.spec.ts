import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { findClamd, startClamd, type LocalClamd } from '@mailroom/local-services';
import { Settings } from '@mailroom/runtime';
import { eicar } from '../test-files/eicar';
import { zip } from '../test-files/zip';
import { ClamAvEngine } from './clamav-engine';

const { signal } = new AbortController();
const refusal = (setting: string) => ({
  name: 'ConfigurationError',
  message: expect.stringContaining(setting),
});

(findClamd() ? describe : describe.skip)('certifying clamd', () => {
  let directory: string;
  let clamd: LocalClamd;

  async function engineWith(config: Record<string, string>, databaseDirectory?: string) {
    clamd = await startClamd({ directory, config, databaseDirectory });
    return new ClamAvEngine(new Settings({ CLAMD_URL: clamd.url }));
  }

  beforeEach(() => {
    directory = mkdtempSync(join(tmpdir(), 'mailroom-clamd-'));
  });
  afterEach(async () => {
    await clamd.stop();
    rmSync(directory, { recursive: true });
  });

  test.each<Record<string, string>>([
    {},
    { MaxFileSize: '1M', MaxScanSize: '1M', MaxFiles: '10', MaxRecursion: '5' },
    { MaxFileSize: '400M', MaxScanSize: '100M', MaxRecursion: '100' },
  ])('the shipped settings with %j pass, and pass again with a warm cache', async (config) => {
    const engine = await engineWith(config);
    await expect(engine.certify(signal)).resolves.toBeUndefined();
    await expect(engine.certify(signal)).resolves.toBeUndefined();
  });

  test.each<[Record<string, string>, string]>([
    [{ AlertExceedsMax: 'no' }, 'AlertExceedsMax yes'],
    [{ AlertEncrypted: 'no' }, 'AlertEncrypted yes'],
    [{ AlertEncrypted: 'no', AlertEncryptedArchive: 'yes' }, 'AlertEncrypted yes'],
    [{ AlertEncrypted: 'no', AlertEncryptedDoc: 'yes' }, 'AlertEncrypted yes'],
    [{ ScanArchive: 'no' }, 'ScanArchive'],
    [{ ScanPDF: 'no' }, 'ScanPDF'],
    [{ MaxFileSize: '100M', MaxScanSize: '400M' }, 'MaxFileSize and MaxScanSize'],
    [{ MaxFileSize: '1999M', MaxScanSize: '2000M' }, 'MaxFileSize and MaxScanSize'],
    [{ MaxFileSize: '0', MaxScanSize: '0' }, 'MaxFileSize and MaxScanSize'],
  ])('%j is refused, naming %s', async (config, setting) => {
    const engine = await engineWith(config);
    await expect(engine.certify(signal)).rejects.toMatchObject(refusal(setting));
  });

  test('a clamd that would pass the tail of a large zip member is refused', async () => {
    const engine = await engineWith({ MaxFileSize: '1M', MaxScanSize: '4M' });
    const archive = zip({ large: Buffer.concat([Buffer.alloc(2 ** 21), eicar()]) });
    expect(await engine.scan(Readable.from([archive]), signal)).toEqual({ status: 'clean' });
    await expect(engine.certify(signal)).rejects.toMatchObject(refusal('MaxFileSize'));
  });

  test('signatures that miss EICAR are refused', async () => {
    const signatures = join(directory, 'unrelated');
    mkdirSync(signatures);
    writeFileSync(join(signatures, 'unrelated.hdb'), `${'a'.repeat(32)}:100:Unrelated\n`);
    const engine = await engineWith({}, signatures);
    await expect(engine.certify(signal)).rejects.toMatchObject(refusal('DatabaseDirectory'));
  });

  test('a clamd that comes back unsafe is refused', async () => {
    const engine = await engineWith({});
    await engine.certify(signal);
    await clamd.stop();
    clamd = await startClamd({ directory, port: clamd.port, config: { AlertExceedsMax: 'no' } });
    await expect(engine.certify(signal)).rejects.toMatchObject(refusal('AlertExceedsMax'));
  });

  test('a clamd that cannot spool a scan is an outage, not a bad setting', async () => {
    const spool = join(directory, 'spool');
    mkdirSync(spool);
    const engine = await engineWith({ TemporaryDirectory: 'spool' });
    rmSync(spool, { recursive: true });
    await expect(engine.certify(signal)).rejects.toMatchObject({ name: 'DependencyUnavailable' });
  });

  test('a clamd on a Unix socket passes', async () => {
    await engineWith({ LocalSocket: 'socket' });
    const engine = new ClamAvEngine(new Settings({ CLAMD_URL: `unix://${directory}/socket` }));
    await expect(engine.certify(signal)).resolves.toBeUndefined();
  });
});
