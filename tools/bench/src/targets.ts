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

const atLeast = (limit: number, measure: string, value: number): Target => ({
  measure,
  value,
  goal: `at least ${limit}`,
  met: value >= limit,
});

const atMost = (limit: number, measure: string, value: number): Target => ({
  measure,
  value,
  goal: `at most ${limit}`,
  met: value <= limit,
});

const below = (limit: number, measure: string, value: number): Target => ({
  measure,
  value,
  goal: `below ${limit}`,
  met: value < limit,
});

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
  const growth = Object.entries(memory ?? {}).map(([app, value]) =>
    atMost(100, `Memory growth of ${app}, MB`, value),
  );
  return [
    ...speedTargets(medians),
    ...growth,
    ...studyTargets(plan, series),
    ...extractionTargets(extraction),
  ].filter(({ value }) => !Number.isNaN(value));
}

function speedTargets(medians: ContenderSpeed[]): Target[] {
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
    atLeast(1, `Throughput, times ${faster}'s`, rate(faster)),
    atLeast(0.8, "Throughput, times the ceiling's", rate('ceiling')),
    atLeast(0.8, 'The full pipeline, times scanning alone', 1 / rate('full-pipeline')),
    atMost(1.2, "Idle time to a verdict, times graphile-worker's", wait('graphile-worker')),
    atMost(0.25, "Idle time to a verdict, times pg-boss's", wait('pg-boss')),
    atMost(2.3, 'Storage calls a document, under load', of('mailroom', 'storageCalls')),
  ];
}

function studyTargets(plan: Plan, series: Series): Target[] {
  const of = (name: SeriesName): number => median(series[name] ?? []);
  const measures = scaleMeasures(plan);
  const atScale = (Object.keys(measures) as ScaledCall[]).map((call) =>
    atMost(1.5, measures[call], of(`${call}Large`) / of(`${call}Small`)),
  );
  return [
    atMost(1.3, 'Large file, times the bare calls', of('largeFile') / of('largeFileBare')),
    atLeast(1, "SQL path, times graphile-worker's", of('sqlPath') / of('sqlPathPeer')),
    ...atScale,
    ...SEARCH_NAMES.map((name) =>
      atMost(
        3,
        `Search for ${SEARCHES[name].label}, large workspace over small`,
        of(`${name}TextsLarge`) / of(`${name}TextsSmall`),
      ),
    ),
    atMost(2, 'Wait behind the long backlog over the short', of('behindLong') / of('behindShort')),
    below(2, 'Idle apps, % of a core', of('idleCores')),
    atMost(1, 'Idle calls a second, for any one queue', of('idleCalls')),
    atMost(
      1.2,
      'Overload: peak memory, second half over first',
      of('lateMemory') / of('earlyMemory'),
    ),
    atMost(0, 'Overload: uploads lost', of('lost')),
  ];
}

function extractionTargets(speeds: ExtractionSpeed[]): Target[] {
  const of = (name: ReadingName, figure: Exclude<keyof ExtractionSpeed, 'reading'>): number =>
    speeds.find(({ reading }) => reading === name)?.[figure] ?? NaN;
  // Processor time is what one core would take, even where a compiler's thread ran on another.
  const cost = (name: ReadingName): number => of(name, 'processorSeconds');
  const moreWrong = of('scan', 'wrongCharacters') - of('tesseract', 'wrongCharacters');
  const busy = cost('longScan') / of('longScan', 'seconds') / of('longScan', 'cores');
  return [
    atLeast(
      0.8,
      "OCR on one core, times the tesseract command's",
      cost('tesseract') / cost('scan'),
    ),
    atMost(0, "OCR: wrong characters, less the tesseract command's", moreWrong),
    atMost(1.3, 'OCR: a page on its side over an upright one', cost('quarterTurn') / cost('scan')),
    atMost(1.3, 'OCR: a page upside down over an upright one', cost('halfTurn') / cost('scan')),
    atLeast(0.8, 'OCR: share of the cores that a long scan keeps busy', busy),
    atMost(0.4, 'Seconds to read a one-page PDF, with no spare sandbox', of('onePage', 'seconds')),
  ];
}
