import { pause } from '@mailroom/runtime';
import { requireKnown, type Plan } from '../plan';
import { Random } from '../random';
import type { Scene } from '../scene';
import type { Fault } from './fault';
import { LOST_REPLIES } from './lost-replies';
import { MESSAGE_FAULTS } from './messages';
import { processFaults } from './processes';
import { SCAN_FAULTS } from './scans';
import { SERVER_FAULTS } from './servers';

const TRIES_ALONE = 4;

export interface Scheduled {
  fault: Fault;
  afterUploads: number;
}

export type Tally = Record<string, { tried: number; tookEffect: number }>;

export function totalOf(tally: Tally, field: 'tried' | 'tookEffect'): number {
  return Object.values(tally).reduce((sum, count) => sum + count[field], 0);
}

/** Spreads the faults of each sort evenly over the uploads. */
export function makeSchedule(plan: Plan, apps: string[]): Scheduled[] {
  const all = [
    ...processFaults(apps),
    ...SCAN_FAULTS,
    ...SERVER_FAULTS,
    ...LOST_REPLIES,
    ...MESSAGE_FAULTS,
  ];
  const sorts = all.map(({ sort }) => sort);
  requireKnown('only', plan.only, sorts);
  const chosen = all.filter(({ sort }) => plan.only.length === 0 || plan.only.includes(sort));
  const count = plan.faults ?? chosen.length;
  const random = new Random(`${plan.seed}/schedule`);
  const placed = [...deal(random.shuffle(chosen), count)].flatMap(([fault, times]) =>
    Array.from({ length: times }, (_, turn) => ({
      fault,
      place: (turn + random.below(1000) / 1000) / times,
    })),
  );
  return placed
    .sort((a, b) => a.place - b.place)
    .map(({ fault }, index) => ({
      fault,
      afterUploads: Math.floor((index * plan.uploads) / count),
    }));
}

/** How often each sort comes: equally, up to its limit, unless all have reached theirs. */
function deal(faults: Fault[], count: number): Map<Fault, number> {
  const times = new Map<Fault, number>();
  for (let round = 0, left = count; left > 0; round++) {
    const open = faults.filter(({ atMost = Infinity }) => round < atMost);
    const dealt = (open.length > 0 ? open : faults).slice(0, left);
    for (const fault of dealt) times.set(fault, (times.get(fault) ?? 0) + 1);
    left -= dealt.length;
  }
  return times;
}

/** Never rejects, so that no lane outlives it and starts a server again after the stack has stopped. */
export async function runSchedule(
  scene: Scene,
  schedule: Scheduled[],
  tally: Tally,
): Promise<void> {
  const { stack, history, signal, mishaps } = scene;
  const isOver = (): boolean => signal.aborted || scene.isOutOfTime();
  const inject = async (fault: Fault, index: number): Promise<boolean> => {
    if (isOver()) return false;
    const random = new Random(`${stack.plan.seed}/fault/${index}`);
    const tookEffect = await mishaps.survive(fault.sort, () => fault.inject(scene, random));
    const count = (tally[fault.sort] ??= { tried: 0, tookEffect: 0 });
    count.tried += 1;
    if (tookEffect) count.tookEffect += 1;
    return tookEffect ?? false;
  };

  const missed: [Fault, number][] = [];
  const runLane = async (lane: string): Promise<void> => {
    for (const [index, { fault, afterUploads }] of schedule.entries()) {
      if (fault.lane !== lane) continue;
      while (history.uploads.length <= afterUploads && !isOver()) await pause(50, signal);
      if (await inject(fault, index)) continue;
      // A second try costs no time while the uploads have yet to be made.
      if (history.uploads.length < stack.plan.uploads && (await inject(fault, index))) continue;
      missed.push([fault, index]);
    }
  };
  await Promise.all([...new Set(schedule.map(({ fault }) => fault.lane))].map(runLane));

  // One fault can spoil another, as when the database dies under a commit that is being held.
  const hopeless = new Set<Fault>();
  for (const [fault, index] of missed) {
    for (let tries = 1; !hopeless.has(fault) && !(await inject(fault, index)); tries++) {
      if (tries === TRIES_ALONE) hopeless.add(fault);
    }
  }
}
