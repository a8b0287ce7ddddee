import { join } from 'node:path';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { Settings } from '@mailroom/runtime';
import { encryptedPdf } from '@mailroom/scanning';
import { FAULTS, tryHandler, useWorker } from '@mailroom/testing/worker';
import { Module } from '@nestjs/common';
import manifest from '../manifest.json';
import { Ocr } from './ocr';

const BUILT = join(__dirname, '../../../dist/apps/ocr-worker/sandbox');
const extractor = (settings = {}) => new Extractor(new Settings(settings), BUILT);
const page = { size: [170, 50], lines: ['one two three'] } as const;

@Module({ providers: [Ocr, { provide: Extractor, useValue: extractor() }] })
class BuiltSandboxModule {}

test('a file that cannot be read is skipped with its reason', async () => {
  const outcome = await tryHandler(new Ocr(extractor()), { content: encryptedPdf() });

  expect(outcome).toEqual({ outcome: 'skipped', reason: 'encrypted' });
});

test('running out of time is a failure, for an operator to see', async () => {
  const scanned = { size: [612, 792], scan: await sampleScan(page, BUILT) } as const;
  const content = samplePdf(Array(200).fill(scanned));
  const handler = new Ocr(extractor({ OCR_TIME_LIMIT_SECONDS: '1' }));

  expect(await tryHandler(handler, { content })).toEqual({
    outcome: 'failed',
    category: 'time_limit',
  });
});

describe('on real servers, under its own credentials', () => {
  const worker = useWorker(manifest, BuiltSandboxModule, Ocr);

  test.each(FAULTS)('it stores the same text after a %s', async (fault) => {
    expect(await worker.run({ content: samplePdf([page]) }, fault)).toEqual({
      outcome: 'succeeded',
      output: { pages: [{ number: 1, text: 'one two three', source: 'embedded' }] },
    });
  });
});
