import type { ExtractionSpeed, ReadingName } from './measurements/extraction';
import type { MemoryGrowth } from './measurements/memory';
import type { ContenderSpeed } from './measurements/speed';
import { median } from './median';
import type { ContenderName, Plan } from './plan';
import { SEARCHES, SEARCH_NAMES } from './searches';
import type { ScaledCall, Series, SeriesName } from './series';

export interface Target {
  measure: string;
  value: number;
  goal: string;
  met: boolean;
}

type Goal = [
  measure: string,
  value: number,
  bound: 'at least' | 'at most' | 'below',
  limit: number,
];

function scaleMeasures({ laterJobs, storedEvents }: Plan): Record<ScaledCall, string> {
  const later = `with ${laterJobs.toLocaleString('en')} jobs not yet due, over 1,000`;
  return {
    claim: 'Claim, large database over small',
    dispatch: 'Dispatch, large database over small',
    list: 'List, large database over small',
    rareList: 'List of a rare verdict, large database over small',
    rareSearch: 'Search for a rare word, large database over small',
    commonSearch: 'Search for a common word, large database over small',
    claimBeforeLater: `Claim ${later}`,
    dispatchBeforeLater: `Dispatch ${later}`,
    upload: `An upload and its claim with ${storedEvents.toLocaleString('en')} events stored, over 1,000`,
  };
}

/** A figure that was not measured is NaN, and so its target is left out. */
export function targetsOf(
  plan: Plan,
  medians: ContenderSpeed[],
  memory: MemoryGrowth | null,
  series: Series,
  extraction: ExtractionSpeed[],
): Target[] {
  const growth = Object.entries(memory ?? {}).map(([app, value]): Goal => [
    `Memory growth of ${app}, MB`,
    value,
    'at most',
    100,
  ]);
  return [
    ...speedGoals(medians),
    ...growth,
    ...studyGoals(plan, series),
    ...extractionGoals(extraction),
  ]
    .filter(([, value]) => !Number.isNaN(value))
    .map(([measure, value, bound, limit]) => ({
      measure,
      value,
      goal: `${bound} ${limit}`,
      met: { 'at least': value >= limit, 'at most': value <= limit, below: value < limit }[bound],
    }));
}

function speedGoals(medians: ContenderSpeed[]): Goal[] {
  const of = (
    name: ContenderName,
    figure: 'documentsPerSecond' | 'idleMs' | 'storageCalls',
  ): number => medians.find(({ contender }) => contender === name)?.[figure] ?? NaN;
  const rate = (name: ContenderName): number =>
    of('mailroom', 'documentsPerSecond') / of(name, 'documentsPerSecond');
  const wait = (name: ContenderName): number => of('mailroom', 'idleMs') / of(name, 'idleMs');
  const isGraphile = Number.isNaN(rate('pg-boss')) || rate('graphile-worker') <= rate('pg-boss');
  const faster = isGraphile ? 'graphile-worker' : 'pg-boss';
  return [
    [`Throughput, times ${faster}'s`, rate(faster), 'at least', 1],
    ["Throughput, times the ceiling's", rate('ceiling'), 'at least', 0.8],
    ['The full pipeline, times scanning alone', 1 / rate('full-pipeline'), 'at least', 0.8],
    ["Idle time to a verdict, times graphile-worker's", wait('graphile-worker'), 'at most', 1.2],
    ["Idle time to a verdict, times pg-boss's", wait('pg-boss'), 'at most', 0.25],
    ['Storage calls a document, under load', of('mailroom', 'storageCalls'), 'at most', 2.3],
  ];
}

function studyGoals(plan: Plan, series: Series): Goal[] {
  const of = (name: SeriesName): number => median(series[name] ?? []);
  const measures = scaleMeasures(plan);
  const atScale = (Object.keys(measures) as ScaledCall[]).map((call): Goal => [
    measures[call],
    of(`${call}Large`) / of(`${call}Small`),
    'at most',
    1.5,
  ]);
  return [
    ['Large file, times the bare calls', of('largeFile') / of('largeFileBare'), 'at most', 1.3],
    ["SQL path, times graphile-worker's", of('sqlPath') / of('sqlPathPeer'), 'at least', 1],
    ...atScale,
    ...SEARCH_NAMES.map((name): Goal => [
      `Search for ${SEARCHES[name].label}, large workspace over small`,
      of(`${name}TextsLarge`) / of(`${name}TextsSmall`),
      'at most',
      3,
    ]),
    [
      'Wait behind the long backlog over the short',
      of('behindLong') / of('behindShort'),
      'at most',
      2,
    ],
    ['Idle apps, % of a core', of('idleCores'), 'below', 2],
    ['Idle calls a second, for any one queue', of('idleCalls'), 'at most', 1],
    [
      'Overload: peak memory, second half over first',
      of('lateMemory') / of('earlyMemory'),
      'at most',
      1.2,
    ],
    ['Overload: uploads lost', of('lost'), 'at most', 0],
  ];
}

function extractionGoals(speeds: ExtractionSpeed[]): Goal[] {
  const of = (name: ReadingName, figure: Exclude<keyof ExtractionSpeed, 'reading'>): number =>
    speeds.find(({ reading }) => reading === name)?.[figure] ?? NaN;
  // Processor time is what one core would take, even where a compiler's thread ran on another.
  const cost = (name: ReadingName): number => of(name, 'processorSeconds');
  const moreWrong = of('scan', 'wrongCharacters') - of('tesseract', 'wrongCharacters');
  const busy = cost('longScan') / of('longScan', 'seconds') / of('longScan', 'cores');
  return [
    [
      "OCR on one core, times the tesseract command's",
      cost('tesseract') / cost('scan'),
      'at least',
      0.8,
    ],
    ["OCR: wrong characters, less the tesseract command's", moreWrong, 'at most', 0],
    [
      'OCR: a page on its side over an upright one',
      cost('quarterTurn') / cost('scan'),
      'at most',
      1.3,
    ],
    [
      'OCR: a page upside down over an upright one',
      cost('halfTurn') / cost('scan'),
      'at most',
      1.3,
    ],
    ['OCR: share of the cores that a long scan keeps busy', busy, 'at least', 0.8],
    [
      'Seconds to read a one-page PDF, with no spare sandbox',
      of('onePage', 'seconds'),
      'at most',
      0.4,
    ],
  ];
}
