import { PassThrough, Readable } from 'node:stream';
import { Settings, createLog, type Environment } from '@mailroom/runtime';
import fc from 'fast-check';
import { createScanEngine } from './create-scan-engine';
import { DevelopmentEngine } from './development-engine';
import { eicar } from './test-files/eicar';

const OPT_IN = 'ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE';
const ALLOWED = { SCAN_ENGINE: 'development', [OPT_IN]: 'true', DEPLOYMENT_ENVIRONMENT: 'local' };
const { signal } = new AbortController();
const log = createLog('test', new Settings({ LOG_LEVEL: 'silent' }));

const create = (changes: Environment = {}) =>
  createScanEngine(new Settings({ ...ALLOWED, ...changes }), log);
const scan = (...chunks: Buffer[]) => create().scan(Readable.from(chunks), signal);

describe('choosing the development engine', () => {
  test.each(['local', 'test', 'isolated'])('%s may opt in, and is warned', async (environment) => {
    const warn = jest.spyOn(log, 'warn').mockClear();
    const engine = create({ DEPLOYMENT_ENVIRONMENT: environment });
    expect((await engine.identify(signal)).name).toBe('development');
    expect(warn.mock.calls).toEqual([
      [expect.anything(), expect.stringMatching(/^NO MALWARE PROTECTION/)],
    ]);
  });

  test.each<[string, string | undefined]>([
    [OPT_IN, undefined],
    [OPT_IN, 'false'],
    [OPT_IN, '1'],
    ['DEPLOYMENT_ENVIRONMENT', undefined],
    ['DEPLOYMENT_ENVIRONMENT', 'shared'],
    ['DEPLOYMENT_ENVIRONMENT', 'pilot'],
    ['DEPLOYMENT_ENVIRONMENT', 'pre-production'],
    ['DEPLOYMENT_ENVIRONMENT', 'production'],
    ['NODE_ENV', 'production'],
  ])('with %s=%s the engine itself refuses, and names the setting', (name, value) => {
    expect(() => new DevelopmentEngine(new Settings({ ...ALLOWED, [name]: value }), log)).toThrow(
      expect.objectContaining({
        name: 'ConfigurationError',
        message: expect.stringContaining(name),
      }),
    );
  });

  test('the opt-in alone does not choose it', () => {
    expect(() => create({ SCAN_ENGINE: undefined })).toThrow('Set CLAMD_URL');
  });

  test('an unknown engine is refused', () => {
    expect(() => create({ SCAN_ENGINE: 'none' })).toThrow('SCAN_ENGINE must be one of');
  });

  test('a shared deployment may not carry the opt-in, even with ClamAV', () => {
    expect(() => create({ SCAN_ENGINE: 'clamav', DEPLOYMENT_ENVIRONMENT: 'shared' })).toThrow(
      `${OPT_IN} is forbidden`,
    );
  });
});

describe('scanning with the development engine', () => {
  test('EICAR is found wherever the chunks divide it', async () => {
    const padding = fc.uint8Array({ maxLength: 100, size: 'max' });
    const sizes = fc.array(fc.nat(70), { size: 'medium' });
    await fc.assert(
      fc.asyncProperty(padding, padding, sizes, async (before, after, sizes) => {
        const content = Buffer.concat([before, eicar(), after]);
        let offset = 0;
        const chunks = sizes.map((size) => content.subarray(offset, (offset += size)));
        expect((await scan(...chunks, content.subarray(offset))).status).toBe('malicious');
      }),
      { seed: 1 },
    );
  });

  test('anything else is clean', async () => {
    expect(await scan(eicar().subarray(1), Buffer.alloc(0))).toEqual({ status: 'clean' });
  });

  test('empty content is unscannable', async () => {
    expect(await scan(Buffer.alloc(0))).toEqual({ status: 'unscannable', reason: 'empty' });
  });

  test('content that fails after its last byte gets no verdict', async () => {
    const mismatch = new Error('the digest differs');
    async function* content() {
      yield eicar();
      throw mismatch;
    }
    await expect(create().scan(content(), signal)).rejects.toBe(mismatch);
  });

  test('an abort ends a scan whose content has stalled', async () => {
    const controller = new AbortController();
    const reason = new Error('the lease is lost');
    const scanning = create().scan(new PassThrough(), controller.signal);
    controller.abort(reason);
    await expect(scanning).rejects.toBe(reason);
  });
});
