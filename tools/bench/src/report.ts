import { availableParallelism, cpus, totalmem } from 'node:os';
import type { ExtractionSpeed } from './measurements/extraction';
import type { MemoryGrowth } from './measurements/memory';
import type { ContenderSpeed } from './measurements/speed';
import { median } from './median';
import { REAL_FILE_ROWS, type Plan } from './plan';
import type { Series } from './series';
import { targetsOf, type Target } from './targets';

export interface Results {
  rounds: ContenderSpeed[];
  memory: MemoryGrowth | null;
  series?: Series;
  extraction?: ExtractionSpeed[];
}

export interface Report extends Results {
  hardware: { processor: string; cores: number; memoryGb: number; system: string; node: string };
  plan: Plan;
  medians: ContenderSpeed[];
  targets: Target[];
}

export function buildReport(plan: Plan, results: Results): Report {
  const rows = [...plan.contenders, ...Object.values(REAL_FILE_ROWS)].filter((row) =>
    results.rounds.some(({ contender }) => contender === row),
  );
  const medians = rows.map((contender) => {
    const rounds = results.rounds.filter((round) => round.contender === contender);
    const of = (figure: (round: ContenderSpeed) => number): number => median(rounds.map(figure));
    const processes = Object.keys(rounds[0]?.processorMs ?? {});
    return {
      contender,
      documentsPerSecond: of(({ documentsPerSecond }) => documentsPerSecond),
      loadedMs: of(({ loadedMs }) => loadedMs),
      idleMs: of(({ idleMs }) => idleMs),
      storageCalls: of(({ storageCalls }) => storageCalls),
      processorMs: Object.fromEntries(
        processes.map((name) => [name, of(({ processorMs }) => processorMs[name] ?? NaN)]),
      ),
    };
  });
  const targets = targetsOf(
    plan,
    medians,
    results.memory,
    results.series ?? {},
    results.extraction ?? [],
  );
  return { hardware: hardware(), plan, ...results, medians, targets };
}

function hardware(): Report['hardware'] {
  return {
    processor: cpus()[0]?.model ?? 'unknown processor',
    cores: availableParallelism(),
    memoryGb: Math.round(totalmem() / 1e9),
    system: `${process.platform} ${process.arch}`,
    node: process.versions.node,
  };
}
