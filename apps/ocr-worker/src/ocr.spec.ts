import { FAULTS, tryHandler, useWorker } from '@mailroom/testing/worker';
import manifest from '../manifest.json';
import { Ocr } from './ocr';
import { OcrWorkerModule } from './ocr-worker.module';

const input = { content: 'one two three' };
const output = { words: 3 };

test('it gives its output', async () => {
  expect(await tryHandler(new Ocr(), input)).toEqual({ outcome: 'succeeded', output });
});

describe('on real servers, under its own credentials', () => {
  const worker = useWorker(manifest, OcrWorkerModule, Ocr);

  test.each(FAULTS)('it gives the same output after a %s', async (fault) => {
    expect(await worker.run(input, fault)).toEqual({ outcome: 'succeeded', output });
  });
});
