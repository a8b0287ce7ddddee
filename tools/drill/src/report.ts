import { ENDED, type Breach } from './checker/history';
import { judgeMemory, type MemoryUse } from './checker/memory';
import { totalOf, type Tally } from './faults/schedule';
import type { Plan } from './plan';
import type { Scene } from './scene';
import type { Workload } from './workloads/workload';

const SUBJECTS_SHOWN = 3;

export interface Report {
  plan: Plan;
  seconds: number;
  faults: Tally;
  /** How much evidence the checker had, by a plain name. */
  seen: Record<string, number>;
  /** Answers of 500, and exits that no signal caused. They break no promise, but deserve a look. */
  surprises: number;
  breaches: Breach[];
  /** Of each replica that was never killed, with the jobs that it started. */
  memory: Record<string, MemoryUse & { starts: number }>;
  /** Why the drill is not the whole of what was asked for. */
  errors: string[];
}

export function buildReport(
  scene: Scene,
  workloads: Workload[],
  faults: Tally,
  breaches: Breach[],
  seconds: number,
): Report {
  const { stack, api, history } = scene;
  const { uploads, downloads, jobChanges, verdicts, messages } = history;
  const starts = jobChanges.filter(({ isStart }) => isStart);
  const outcomes = jobChanges.filter(({ to }) => ENDED.includes(to));
  const crashes = stack.replicas.reduce((sum, replica) => sum + replica.crashes, 0);
  const seen = {
    uploads: uploads.length,
    'uploads infected': uploads.filter(({ infected }) => infected).length,
    'uploads resumed': uploads.filter(({ resumed }) => resumed).length,
    'uploads deleted': uploads.filter(({ deletedAt }) => deletedAt).length,
    rescans: verdicts.filter(({ number }) => number > 1).length,
    ...Object.fromEntries(workloads.flatMap((each) => Object.entries(each.seen?.() ?? {}))),
    ...countBy(verdicts, ({ status }) => `versions ${status}`),
    ...countBy(outcomes, ({ kind, to }) => `${kind} jobs ${to}`),
    starts: starts.length,
    'starts after the first': starts.length - new Set(starts.map(({ jobId }) => jobId)).size,
    'scans at clamd': history.scans.length,
    'blob reads': history.blobReads.length,
    ...countBy(downloads, ({ status }) => `downloads answered ${status}`),
    acknowledgements: Object.values(messages).filter((m) => m.acknowledgedAt).length,
    'messages on poison queues': history.poisonBodies.length,
    'trespasses refused': history.trespasses.filter(({ refused }) => refused).length,
    'answers of 500': api.internalErrors,
    'apps that exited by themselves': crashes,
  };
  const surprises = api.internalErrors + crashes;
  const { plan } = stack;

  const errors = [...scene.mishaps.messages];
  if (uploads.length < plan.uploads) errors.push(`Only ${uploads.length} uploads were made.`);
  const struck = totalOf(faults, 'tookEffect');
  if (struck < (plan.faults ?? 0)) errors.push(`Only ${struck} faults took effect.`);

  const memory: Report['memory'] = {};
  for (const { name, crashes: exits } of stack.replicas.filter(({ isSpared }) => isSpared)) {
    const use = exits === 0 ? judgeMemory(history.memory[name] ?? []) : undefined;
    if (use) memory[name] = { ...use, starts: starts.filter(({ by }) => by === name).length };
    else errors.push(`The memory of ${name} is not known: it exited, or gave too few samples.`);
  }
  return { plan, seconds: Math.round(seconds), faults, seen, surprises, breaches, memory, errors };
}

export function exitCodeOf({ breaches, memory, errors }: Report): number {
  if (breaches.length > 0 || Object.values(memory).some(({ grew }) => grew)) return 1;
  return errors.length > 0 ? 2 : 0;
}

export function formatReport(report: Report): string {
  const { plan, seconds, faults, seen, breaches, errors } = report;
  const broken = [...new Set(breaches.map(({ rule }) => rule))].flatMap((rule) => {
    const all = breaches.filter((breach) => breach.rule === rule);
    return [
      `BROKEN promise ${String(all[0]?.promise)}: ${rule} (${all.length})`,
      ...all.slice(0, SUBJECTS_SHOWN).map(({ subject }) => `  ${subject}`),
    ];
  });
  return [
    `Seed ${plan.seed}, ${seconds} s${plan.plants.map((name) => `, planted ${name}`).join('')}`,
    '',
    row('Fault', 'Tried', 'Took effect'),
    ...Object.entries(faults)
      .map(([sort, { tried, tookEffect }]) => row(sort, tried, tookEffect))
      .sort(),
    row('all', totalOf(faults, 'tried'), totalOf(faults, 'tookEffect')),
    '',
    ...Object.entries(seen).map(([name, count]) => row(name, count)),
    '',
    ...formatMemory(report),
    ...errors.map((message) => `INCOMPLETE ${message}`),
    ...(broken.length > 0 ? broken : ['All five promises held.']),
  ].join('\n');
}

function formatMemory({ memory }: Report): string[] {
  const uses = Object.entries(memory);
  if (uses.length === 0) return [];
  const grown = uses.filter(([, { grew }]) => grew).map(([name]) => `GREW the memory of ${name}`);
  return [
    row('Memory, MB', 'Jobs started', 'Heap early', 'Heap late', 'RSS early', 'RSS late'),
    ...uses.map(([name, { starts, retained, resident }]) => {
      const sizes = [retained.early, retained.late, resident.early, resident.late];
      return row(name, starts, ...sizes.map((size) => size.toFixed(1)));
    }),
    '',
    ...(grown.length > 0 ? grown : ['The memory of none of these grew.']),
  ];
}

function row(name: string, ...cells: (string | number)[]): string {
  return name.padEnd(34) + cells.map((cell) => String(cell).padStart(13)).join('');
}

function countBy<Item>(items: Item[], nameOf: (item: Item) => string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of items.map(nameOf).sort()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
