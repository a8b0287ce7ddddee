import { formatReport } from './format-report';
import { orderOf, readArguments, type RowName } from './plan';
import { buildReport } from './report';

const { plan } = readArguments([]);
const rounds = (contender: RowName, rates: number[], idleMs: number, storageCalls = 2) =>
  rates.map((documentsPerSecond) => ({
    contender,
    documentsPerSecond,
    loadedMs: 100,
    idleMs,
    storageCalls,
    processorMs: {},
  }));

test('targets compare medians, and throughput with the faster peer', () => {
  const report = buildReport(plan, {
    rounds: [
      ...rounds('mailroom', [9, 500, 50], 20, 2.4),
      ...rounds('graphile-worker', [60, 60, 60], 10),
      ...rounds('pg-boss', [100, 100, 100], 80),
      ...rounds('ceiling', [62.5, 62.5, 62.5], 5),
      ...rounds('full-pipeline', [25, 25, 25], 1),
      ...rounds('mailroom, real files', [7, 7, 7], 300),
    ],
    memory: { api: 100, 'scan-worker': 101 },
    series: {
      claimSmall: [1, 2, 9],
      claimLarge: [4, 4, 4],
      idleCores: [2],
      sqlPath: [7],
      uploadSmall: [2],
      uploadLarge: [3],
    },
  });
  expect(report.targets.map(({ value, met }) => [value, met])).toEqual([
    [0.5, false],
    [0.8, true],
    [0.5, false],
    [2, false],
    [0.25, true],
    [2.4, false],
    [100, true],
    [101, false],
    [2, false],
    [1.5, true],
    [2, false],
  ]);
  expect(formatReport(report)).toMatch(/Throughput, times pg-boss's +\| 0\.50 .* MISSED/);
  expect(formatReport(report)).toMatch(/^\| mailroom, real files +\| 7\.0 /m);
  expect(formatReport(report)).toMatch(/^\| pg-boss .*\| 80 +\| 2\.00 +\|$/m);
});

test('no target is reported for a comparison that did not run', () => {
  const alone = readArguments(['--only', 'mailroom']).plan;
  const report = buildReport(alone, { rounds: rounds('mailroom', [50], 20), memory: null });
  expect(report.targets.map(({ measure }) => measure)).toEqual([
    'Storage calls a document, under load',
  ]);
});

test('every contender goes first once', () => {
  expect(plan.contenders.map((_, round) => orderOf(plan, round)[0])).toEqual(plan.contenders);
});

test('an unknown contender is refused by name', () => {
  expect(() => readArguments(['--only', 'mailroom,other'])).toThrow('not "other"');
});
