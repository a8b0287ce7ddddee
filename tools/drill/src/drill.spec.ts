import { expectPromisesKept, useDrill } from './fixtures/use-drill';

const FEATURE_KINDS = ['ocr', 'preview', 'automation', 'delivery', 'report', 'unpack', 'purge'];

const drill = useDrill();

test('every promise holds through every sort of fault', () => {
  // Some hundreds of uploads keep the faults supplied with work, and most can be plain.
  const drilled = drill('--uploads 40 --features-every 8 --max-attempts 2 --lease 4 --seed 1');

  expectPromisesKept(drilled);
  expect(Object.keys(drilled.report.seen)).toEqual(
    expect.arrayContaining(FEATURE_KINDS.map((kind) => `${kind} jobs succeeded`)),
  );
});
