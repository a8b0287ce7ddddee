import { parseSince } from './arguments';

test('a time is read with its offset', () => {
  expect(parseSince('2024-02-29T00:30+01:00')).toEqual(new Date('2024-02-28T23:30Z'));
});

test.each(['2026-02-30', '2026-04-31T09:00Z', '2026-13-01', '2026-03-01T09:00', 'yesterday'])(
  '%s is refused',
  (text) => {
    expect(() => parseSince(text)).toThrow('Give an age');
  },
);
