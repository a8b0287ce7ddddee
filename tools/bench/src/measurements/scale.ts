import { startBareDatabase } from '../contenders/bare-database';
import type { Arena } from '../contenders/contender';
import { withPlot } from '../contenders/with-contender';
import type { Plan } from '../plan';
import type { Note, ScaledCall, SeriesName } from '../series';
import { JobCalls } from './job-calls';
import { GROWTHS, type Growth, type Side } from './scale-growths';
import { Stopwatch } from './stopwatch';

const SMALL = 1000;
const STEPS = 30;

/** For each thing that piles up, the same calls in a database with little of it and one with much. */
export async function measureScale(plan: Plan, arena: Arena, note: Note): Promise<void> {
  for (const growth of GROWTHS) {
    await withPlot('scale', arena, async (plot) => {
      const sides = [];
      for (const size of ['Small', 'Large'] as const) {
        const count = size === 'Small' ? SMALL : plan[growth.of];
        const database = await startBareDatabase(plot);
        await growth.plant(database, count);
        sides.push({ size, count, database, calls: await JobCalls.on(database) });
      }
      await timeRound(growth, sides);
      for (let round = 0; round < plan.rounds; round++) {
        plot.signal.throwIfAborted();
        for (const [name, ms] of await timeRound(growth, sides)) note(name, ms);
      }
    });
  }
}

/** The sides alternate step by step, so a change in the machine's speed meets both. */
async function timeRound(growth: Growth, sides: Side[]): Promise<[SeriesName, number][]> {
  const timed = sides.map((side) => ({ side, stopwatch: new Stopwatch<ScaledCall>() }));
  for (let step = 0; step < STEPS; step++) {
    for (const { side, stopwatch } of timed) await growth.step(side, stopwatch);
  }
  return timed.flatMap(({ side, stopwatch }) =>
    stopwatch.medians().map(([call, ms]): [SeriesName, number] => [`${call}${side.size}`, ms]),
  );
}
