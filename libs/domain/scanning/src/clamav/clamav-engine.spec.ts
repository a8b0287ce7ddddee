import { randomBytes } from 'node:crypto';
import { existsSync, createReadStream, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { findClamd, startClamd, type LocalClamd } from '@mailroom/local-services';
import { DependencyUnavailable, Settings } from '@mailroom/runtime';
import { eicar } from '../test-files/eicar';
import { encryptedPdf } from '../test-files/encrypted-pdf';
import { encryptedZip, nestedZip, zip } from '../test-files/zip';
import { ClamAvEngine } from './clamav-engine';

const TEST_FILES = '/usr/share/clamav-testfiles';
const MIB = 2 ** 20;
const LIMITS_EXCEEDED = { status: 'unscannable', reason: 'limits_exceeded' };
const ENCRYPTED = { status: 'unscannable', reason: 'encrypted' };
const { signal } = new AbortController();

let clamd: LocalClamd;
let engine: ClamAvEngine;

const scan = (...chunks: Buffer[]) => engine.scan(Readable.from(chunks), signal);
const eicarAfter = (bytes: number) => Buffer.concat([Buffer.alloc(bytes), eicar()]);
const connect = (settings = {}) =>
  new ClamAvEngine(new Settings({ CLAMD_URL: clamd.url, ...settings }));

function describeClamd(title: string, config: Record<string, string>, tests: () => void): void {
  (findClamd() ? describe : describe.skip)(title, () => {
    let directory: string;
    beforeAll(async () => {
      directory = mkdtempSync(join(tmpdir(), 'mailroom-clamd-'));
      clamd = await startClamd({ directory, config });
      engine = connect();
    });
    afterAll(async () => {
      await clamd.stop();
      rmSync(directory, { recursive: true });
    });
    tests();
  });
}

describeClamd('with the shipped settings', {}, () => {
  test('harmless content is clean', async () => {
    expect(await scan(randomBytes(1000), randomBytes(3 * MIB))).toEqual({ status: 'clean' });
    expect(await scan(zip({ letter: Buffer.from('Dear reader') }))).toEqual({ status: 'clean' });
  });

  test('malware is named', async () => {
    expect(await scan(eicar())).toEqual({
      status: 'malicious',
      signature: expect.stringMatching(/^Eicar/),
    });
  });

  test('an empty chunk does not end the scan', async () => {
    const result = await scan(Buffer.from('harmless'), Buffer.alloc(0), eicar());
    expect(result.status).toBe('malicious');
  });

  test('empty content is unscannable', async () => {
    expect(await scan()).toEqual({ status: 'unscannable', reason: 'empty' });
    expect(await scan(Buffer.alloc(0))).toEqual({ status: 'unscannable', reason: 'empty' });
  });

  test.each([
    ['an encrypted zip', encryptedZip({ secret: eicar() }), ENCRYPTED],
    ['an encrypted zip in a plain one', zip({ inner: encryptedZip({ a: eicar() }) }), ENCRYPTED],
    ['an encrypted PDF', encryptedPdf(), ENCRYPTED],
    ['an archive nested past MaxRecursion', nestedZip(randomBytes(32), 20), LIMITS_EXCEEDED],
  ])('%s is unscannable, and is not cached as clean', async (_, content, verdict) => {
    expect([await scan(content), await scan(content)]).toEqual([verdict, verdict]);
  });

  test('a zip with more entries than MaxFiles is never clean', async () => {
    const members = Array.from({ length: 10_001 }, (_, index) => [`f${index}`, randomBytes(16)]);
    const archive = zip({ ...Object.fromEntries(members), last: eicarAfter(500) });
    expect([await scan(archive), await scan(archive)]).toEqual([LIMITS_EXCEEDED, LIMITS_EXCEEDED]);
  });

  test('malware behind an unreadable member is still named', async () => {
    const archive = zip({ first: encryptedZip({ a: randomBytes(32) }), second: eicarAfter(500) });
    expect((await scan(archive)).status).toBe('malicious');
  });

  (existsSync(TEST_FILES) ? describe : describe.skip)('clamav-testfiles', () => {
    test('every one is malicious', async () => {
      const statuses = new Set<string>();
      for (const name of readdirSync(TEST_FILES)) {
        const { status } = await engine.scan(createReadStream(join(TEST_FILES, name)), signal);
        statuses.add(status === 'malicious' ? status : `${name} is ${status}`);
      }
      expect([...statuses]).toEqual(['malicious']);
    });
  });

  test('the engine says which version gave the verdict', async () => {
    expect(await engine.identify(signal)).toEqual({
      name: 'clamav',
      version: expect.stringMatching(/^\d+\.\d+/),
      signatureVersion: null,
    });
  });

  test('content that fails after its last byte gets no verdict', async () => {
    const mismatch = new Error('the digest differs');
    async function* content() {
      yield Buffer.from('harmless');
      throw mismatch;
    }
    await expect(engine.scan(content(), signal)).rejects.toBe(mismatch);
  });
});

describeClamd('with small size limits', { MaxFileSize: '1M', MaxScanSize: '1M' }, () => {
  test('a file past the limits is unscannable', async () => {
    expect(await scan(eicarAfter(2 * MIB))).toEqual(LIMITS_EXCEEDED);
  });

  test.each([-4096, -512, 0, 512, 4 * MIB])(
    'malware at the tail of a zip member %i bytes past the limits is never clean',
    async (excess) => {
      const { status } = await scan(zip({ large: eicarAfter(MIB + excess) }));
      expect(['malicious', 'unscannable']).toContain(status);
    },
  );
});

describeClamd('with a small StreamMaxLength', { StreamMaxLength: '1M' }, () => {
  test('a stream of exactly the limit is scanned, and one byte more is unscannable', async () => {
    expect(await scan(Buffer.alloc(MIB))).toEqual({ status: 'clean' });
    expect(await scan(Buffer.alloc(MIB), Buffer.alloc(1))).toEqual(LIMITS_EXCEEDED);
  });

  test('the refusal is heard even when a write fails first, and the content is let go', async () => {
    for (let round = 0; round < 50; round++) {
      let released!: () => void;
      const release = new Promise<void>((resolve) => (released = resolve));
      async function* endless() {
        try {
          for (const chunk = Buffer.alloc(4096); ;) yield chunk;
        } finally {
          released();
        }
      }
      expect(await engine.scan(endless(), signal)).toEqual(LIMITS_EXCEEDED);
      await release;
    }
  });
});

describeClamd('with too little time to scan', { MaxScanTime: '1' }, () => {
  test('running out of time is a failed attempt, not a verdict', async () => {
    expect(await scan(zip({ large: eicarAfter(50 * MIB) }))).toMatchObject({
      status: 'no_verdict',
      category: 'timeout',
    });
  });
});

describeClamd('in an outage', {}, () => {
  const outage = expect.objectContaining({ name: 'DependencyUnavailable', dependency: 'scanner' });
  afterEach(() => clamd.restart());

  test('a clamd that is down is unavailable, and is certified again once it is back', async () => {
    await clamd.stop();
    await expect(scan(eicar())).rejects.toEqual(outage);
    await expect(engine.certify(signal)).rejects.toEqual(outage);
    await clamd.restart();
    await expect(engine.certify(signal)).resolves.toBeUndefined();
  });

  test('a clamd that dies during a scan gives no verdict', async () => {
    async function* content() {
      yield Buffer.from('harmless');
      process.kill(clamd.pid, 'SIGKILL');
      await clamd.exited;
      yield Buffer.from('too');
    }
    await expect(engine.scan(content(), signal)).rejects.toEqual(outage);
  });

  test('a frozen clamd is unavailable, and content is not read ahead of it', async () => {
    const impatient = connect({ CLAMD_TIMEOUT_SECONDS: '1' });
    let mibRead = 0;
    async function* large() {
      for (const chunk = Buffer.alloc(MIB); mibRead < 1000; mibRead++) yield chunk;
    }
    process.kill(clamd.pid, 'SIGSTOP');
    const calls = await Promise.allSettled([
      impatient.certify(signal),
      impatient.scan(Readable.from([eicar()]), signal),
      impatient.scan(large(), signal),
    ]);
    const rejection = { status: 'rejected', reason: expect.any(DependencyUnavailable) };
    expect(calls).toEqual([rejection, rejection, rejection]);
    expect(mibRead).toBeLessThan(64);
  });
});
