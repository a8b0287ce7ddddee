import { makeSchedule } from './faults/schedule';
import { readArguments } from './plan';

const scheduleOf = (flags) =>
  makeSchedule(readArguments(flags.split(' ')).plan, ['api', 'new-worker']).map(
    ({ fault, afterUploads }) => `${fault.sort} after ${afterUploads}`,
  );

test('the seed alone decides the schedule', () => {
  expect(scheduleOf('--seed 7 --faults 60')).toHaveLength(60);
  expect(scheduleOf('--seed 7 --faults 60')).toEqual(scheduleOf('--seed 7 --faults 60'));
  expect(scheduleOf('--seed 8 --faults 60')).not.toEqual(scheduleOf('--seed 7 --faults 60'));
});

test('a long drill has every sort from its first third to its last, and few that are costly', () => {
  const sorts = scheduleOf('--faults 1000').map((line) => line.split(' ')[0]);

  expect(new Set(sorts.slice(0, 333))).toEqual(new Set(sorts));
  expect(new Set(sorts.slice(-333))).toEqual(new Set(sorts));
  expect(sorts.filter((sort) => sort === 'storage-restarted')).toHaveLength(4);
  expect(scheduleOf('--faults 9 --only storage-restarted')).toHaveLength(9);
});

test('a new app is killed like any other', () => {
  expect(scheduleOf('--only new-worker-killed')).toEqual(['new-worker-killed after 0']);
});

test.each([
  ['--uploads 5k', '--uploads takes a whole number from 1, not "5k".'],
  [
    '--plant typo',
    '--plant takes no-token-check, no-ceiling, early-acknowledge, leak; not "typo".',
  ],
  ['--only typo', '--only takes api-killed, new-worker-killed, '],
])('%s is refused by name', (flags, message) => {
  expect(() => scheduleOf(flags)).toThrow(message);
});
