import { availableParallelism, cpus, totalmem } from 'node:os';
import type { ExtractionSpeed } from './measurements/extraction';
import type { MemoryGrowth } from './measurements/memory';
import type { Speed } from './measurements/speed';
import { median } from './median';
import type { ContenderName, Plan } from './plan';

type ContenderSpeed = Speed & { contender: ContenderName };

export interface Results {
  rounds: ContenderSpeed[];
  memory: MemoryGrowth | null;
  extraction?: ExtractionSpeed[];
}

export interface Target {
  measure: string;
  value: number;
  goal: string;
  met: boolean;
}

export interface Report extends Results {
  hardware: { processor: string; cores: number; memoryGb: number; system: string; node: string };
  plan: Plan;
  medians: ContenderSpeed[];
  targets: Target[];
}

export function buildReport(plan: Plan, results: Results): Report {
  const medians = plan.contenders.map((contender) => {
    const rounds = results.rounds.filter((round) => round.contender === contender);
    const of = (figure: keyof Speed): number => median(rounds.map((round) => round[figure]));
    return {
      contender,
      documentsPerSecond: of('documentsPerSecond'),
      loadedMs: of('loadedMs'),
      idleMs: of('idleMs'),
    };
  });
  const targets = [...speedTargets(medians), ...memoryTargets(results.memory)];
  return { hardware: hardware(), plan, ...results, medians, targets };
}

function* speedTargets(medians: ContenderSpeed[]): Iterable<Target> {
  const mailroom = medians.find(({ contender }) => contender === 'mailroom');
  if (mailroom === undefined) return;
  const peers = medians.filter((speed) => speed !== mailroom);

  const [fastest] = peers.toSorted((a, b) => b.documentsPerSecond - a.documentsPerSecond);
  if (fastest !== undefined) {
    const value = mailroom.documentsPerSecond / fastest.documentsPerSecond;
    const measure = `Throughput, times ${fastest.contender}'s`;
    yield { measure, value, goal: 'at least 0.6', met: value >= 0.6 };
  }
  const pgBoss = peers.find(({ contender }) => contender === 'pg-boss');
  if (pgBoss !== undefined) {
    const value = mailroom.idleMs / pgBoss.idleMs;
    yield {
      measure: "Idle time to a verdict, times pg-boss's",
      value,
      goal: 'below 1',
      met: value < 1,
    };
  }
}

function memoryTargets(memory: MemoryGrowth | null): Target[] {
  return Object.entries(memory ?? {}).map(([app, value]) => ({
    measure: `Memory growth of ${app}, MB`,
    value,
    goal: 'at most 150',
    met: value <= 150,
  }));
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
