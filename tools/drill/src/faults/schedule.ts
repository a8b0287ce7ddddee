import { pause } from '@mailroom/runtime';
import { requireKnown, type Plan } from '../plan';
import { Random } from '../random';
import type { Scene } from '../scene';
import type { Fault } from './fault';
import { LOST_REPLIES } from './lost-replies';
import { MESSAGE_FAULTS } from './messages';
import { processFaults } from './processes';
import { SERVER_FAULTS } from './servers';

const TRIES_ALONE = 4;

export interface Scheduled {
  fault: Fault;
  afterUploads: number;
}

export type Tally = Record<string, { tried: number; tookEffect: number }>;

/** Deals the sorts in shuffled rounds, spread evenly over the uploads. */
export function makeSchedule(plan: Plan, apps: string[]): Scheduled[] {
  const all = [...processFaults(apps), ...SERVER_FAULTS, ...LOST_REPLIES, ...MESSAGE_FAULTS];
  const sorts = all.map(({ sort }) => sort);
  requireKnown('only', plan.only, sorts);
  const chosen = all.filter(({ sort }) => plan.only.length === 0 || plan.only.includes(sort));
  const count = plan.faults ?? chosen.length;
  const random = new Random(`${plan.seed}/schedule`);
  const dealt: Fault[] = [];
  for (let round = 0; dealt.length < count; round++) {
    dealt.push(...random.shuffle(chosen.filter(({ isRare }) => !isRare || round % 3 === 0)));
  }
  return dealt
    .slice(0, count)
    .map((fault, index) => ({ fault, afterUploads: Math.floor((index * plan.uploads) / count) }));
}

export async function runSchedule(
  scene: Scene,
  schedule: Scheduled[],
  tally: Tally,
): Promise<void> {
  const { stack, history, signal } = scene;
  const inject = async (fault: Fault, index: number): Promise<boolean> => {
    signal.throwIfAborted();
    const tookEffect = await fault.inject(scene, new Random(`${stack.plan.seed}/fault/${index}`));
    const count = (tally[fault.sort] ??= { tried: 0, tookEffect: 0 });
    count.tried += 1;
    count.tookEffect += Number(tookEffect);
    return tookEffect;
  };

  const missed: [Fault, number][] = [];
  const runLane = async (lane: string): Promise<void> => {
    for (const [index, { fault, afterUploads }] of schedule.entries()) {
      if (fault.lane !== lane) continue;
      while (history.uploads.length <= afterUploads && !signal.aborted) await pause(50, signal);
      if (!(await inject(fault, index))) missed.push([fault, index]);
    }
  };
  // No lane may outlive this call: it could start a server again after the stack has stopped.
  const lanes = [...new Set(schedule.map(({ fault }) => fault.lane))].map(runLane);
  await Promise.all(lanes).finally(() => Promise.allSettled(lanes));

  // One fault can spoil another, as when the database dies under a commit that is being held.
  for (const [fault, index] of missed) {
    for (let tries = 0; tries < TRIES_ALONE; tries++) if (await inject(fault, index)) break;
  }
}
