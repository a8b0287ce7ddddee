import { BatchedLookup } from './batched-lookup';

test('names share round trips, one at a time, and none joins a trip that has begun', async () => {
  const trips = [];
  const lookup = new BatchedLookup(
    async (names) => {
      const trip = trips.push(names.length);
      return names.includes('real') ? [{ name: 'real', trip }] : [];
    },
    ({ name }) => name,
  );
  const madeUp = Array.from({ length: 600 }, (_, n) => `made up ${n}`);

  const found = await Promise.all(['real', 'real', 'real', ...madeUp].map((n) => lookup.find(n)));

  expect(trips).toEqual([1, 500, 101]);
  expect(found.filter(Boolean).map(({ trip }) => trip)).toEqual([1, 2, 2]);
});

test('a round trip that fails takes only its own names with it', async () => {
  const fetch = jest.fn().mockRejectedValueOnce(new Error('down')).mockResolvedValue(['b']);
  const lookup = new BatchedLookup(fetch, String);

  expect(await Promise.allSettled([lookup.find('a'), lookup.find('b')])).toMatchObject([
    { reason: { message: 'down' } },
    { value: 'b' },
  ]);
});
