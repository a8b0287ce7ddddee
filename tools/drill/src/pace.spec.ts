import { PACE_MS, Pace } from './pace';

test('plain uploads wait for scans that are under way, and go on for a while when those stop', () => {
  const scans = [1000, 3, 1001].map((number) => ({ file: `drill-file-${number}.txt` }));
  const pace = new Pace({ uploads: 50_000, featuresEvery: 200 }, scans);
  const goesOn = (next, now) => pace.intervalMs(next, now) === PACE_MS;

  expect([goesOn(1100, 5000), goesOn(1500, 5100)]).toEqual([true, false]);
  expect([goesOn(1500, 6000), goesOn(3000, 6000)]).toEqual([true, false]);
});
