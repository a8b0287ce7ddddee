import { useDrill } from './fixtures/use-drill';

const drill = useDrill();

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
