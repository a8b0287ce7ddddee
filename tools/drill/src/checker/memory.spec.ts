import { judgeMemory } from './memory';

const samplesOf = (retained, resident = () => 150) =>
  Array.from({ length: 40 }, (_, step) => ({ retained: retained(step), resident: resident(step) }));

test.each([
  ['a warm-up is no growth', false, samplesOf((step) => 40 + Math.min(step, 10))],
  ['work in hand is no growth', false, samplesOf((step) => (step > 32 ? 90 : 40))],
  ['a slow leak is growth', true, samplesOf((step) => 40 + step / 4)],
  [
    'a leak outside the heap is growth',
    true,
    samplesOf(
      () => 40,
      (step) => 150 + 4 * step,
    ),
  ],
])('%s', (_name, grew, samples) => {
  expect(judgeMemory(samples).grew).toBe(grew);
});

test('too few samples give no verdict', () => {
  expect(judgeMemory(samplesOf(() => 40).slice(0, 3))).toBeUndefined();
});
