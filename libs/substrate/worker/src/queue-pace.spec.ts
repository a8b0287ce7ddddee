import { QueuePace } from './queue-pace';

const emptyPolls = (pace, count, pollMs = 1000) =>
  Array.from({ length: count }, () => pace.waitAfter(0, pollMs));

test.each([
  [1000, 5000],
  [200, 1000],
])('where jobs need their messages, a poll of %d ms never slows past %d', (pollMs, longestMs) => {
  expect(Math.max(...emptyPolls(new QueuePace(false), 2000, pollMs))).toBe(longestMs);
});

test('beside direct claims, a quiet queue is still cleared every minute', () => {
  const waits = emptyPolls(new QueuePace(true), 2000);

  expect(waits.slice(8, 13)).toEqual([1000, 5000, 10_000, 20_000, 40_000]);
  expect(waits.at(-1)).toBe(60_000);
});

test('a message or a hint ends the long waits', () => {
  const pace = new QueuePace(true);
  emptyPolls(pace, 20);
  pace.noteHint();

  expect(pace.waitAfter(0, 1000)).toBe(5000);
  expect(pace.waitAfter(1, 1000)).toBe(1000);
});
