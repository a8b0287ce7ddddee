import { ENDED, type Breach } from './checker/history';
import type { Tally } from './faults/schedule';
import type { Plan } from './plan';
import type { Scene } from './scene';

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
}

export function buildReport(
  { stack, api, history }: Scene,
  faults: Tally,
  breaches: Breach[],
  seconds: number,
): Report {
  const { uploads, downloads, jobChanges, verdicts, messages } = history;
  const starts = jobChanges.filter(({ isStart }) => isStart);
  const outcomes = jobChanges.filter(({ to }) => ENDED.includes(to));
  const crashes = stack.replicas.reduce((sum, replica) => sum + replica.crashes, 0);
  const seen = {
    uploads: uploads.length,
    'uploads infected': uploads.filter(({ infected }) => infected).length,
    'uploads deleted': uploads.filter(({ deletedAt }) => deletedAt).length,
    rescans: verdicts.filter(({ number }) => number > 1).length,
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
  return { plan: stack.plan, seconds: Math.round(seconds), faults, seen, surprises, breaches };
}

export function formatReport({ plan, seconds, faults, seen, breaches }: Report): string {
  const row = (name: string, ...cells: (string | number)[]): string =>
    name.padEnd(34) + cells.map((cell) => String(cell).padStart(13)).join('');
  const total = (field: 'tried' | 'tookEffect'): number =>
    Object.values(faults).reduce((sum, count) => sum + count[field], 0);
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
    row('all', total('tried'), total('tookEffect')),
    '',
    ...Object.entries(seen).map(([name, count]) => row(name, count)),
    '',
    ...(broken.length > 0 ? broken : ['All five promises held.']),
  ].join('\n');
}

function countBy<Item>(items: Item[], nameOf: (item: Item) => string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of items.map(nameOf).sort()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
