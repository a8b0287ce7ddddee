import { asksTooMuch, readAnswer, readObservation } from './answers';

test.each([
  [429, undefined, { refused: true, permanent: false }],
  [503, '7', { refused: true, retryAfterMs: 7000 }],
  [503, undefined, { refused: false }],
  [503, '-1', { refused: false }],
  [502, '7', { refused: false, retryAfterMs: 7000 }],
  [429, '99999999999999999999', { retryAfterMs: 86_400_000 }],
  [429, 'Sun, 06 Nov 1994 08:49:37 GMT', { retryAfterMs: 0 }],
  [429, 'Sun, 06 Nov 2994 08:49:37 GMT', { retryAfterMs: 86_400_000 }],
  [410, undefined, { refused: true, permanent: true }],
  [308, undefined, { refused: true, permanent: true }],
  [303, undefined, { refused: false, permanent: true }],
])('a %s with Retry-After %s is read as %j', (status, retryAfter, reading) => {
  expect(readAnswer({ status, retryAfter })).toMatchObject(reading);
});

test.each([
  [200, '', 'found'],
  [200, '{"deliveryId": "ABC"}', 'found'],
  [200, '{"deliveryId": "other"}', 'mismatch'],
  [404, '', 'absent'],
  [302, '', 'unavailable'],
])('a check answered %s %s observes %s', (status, body, observation) => {
  expect(readObservation({ status, body }, 'abc')).toBe(observation);
});

test.each([
  ['86400', 71, false],
  ['86400', 72, true],
  ['3600', 72, false],
])('Retry-After: %s, %i hours in, ends a delivery: %s', (retryAfter, hours, ends) => {
  expect(asksTooMuch(readAnswer({ status: 429, retryAfter }), hours * 3600)).toBe(ends);
});
