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

test('the three planted bugs are caught, each by its own rule', () => {
  // One fault serves for both SQL bugs: with a ceiling of one, the takeover is a start too many.
  const { status, report } = drill(
    '--uploads 8 --max-attempts 1 --lease 4 --queue-only --only commit-overtaken ' +
      '--features-every 8 --plant no-token-check,no-ceiling,early-acknowledge',
  );

  expect(report.breaches.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining([
      'an attempt was ended without its lease',
      'a job started past its ceiling',
      'a message was acknowledged before the commit',
    ]),
  );
  // None of them loses anything, not even of the plain uploads.
  expect(report.breaches.filter(({ promise }) => promise <= 2)).toEqual([]);
  expect(report.errors).toEqual([]);
  expect(status).toBe(1);
});
