import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../client';
import type { Arena } from '../contenders/contender';
import { withContender } from '../contenders/with-contender';
import type { Plan } from '../plan';
import { peakMb, resetPeakMb } from '../process-use';
import { smallSamples, type Sample } from '../samples';
import type { Note } from '../series';
import { inParallel } from '../timing';
import { underLoad } from './speed';

const TIMES = 10;
const TICK_MS = 20;

type Offer = { sample: Sample } & Awaited<ReturnType<Client['offer']>>;

/** Offers uploads at ten times the rate that was just served, however they are answered. */
export function measureOverload(plan: Plan, arena: Arena, note: Note): Promise<void> {
  return withContender('mailroom', arena, async ({ client, pids: { api = NaN } }) => {
    const samples = (): Sample[] => smallSamples(plan.warmUpCount, plan.fileBytes);
    await underLoad(client, samples(), plan.clients);
    const rate = TIMES * (await underLoad(client, samples(), plan.clients)).documentsPerSecond;

    const files = samples();
    const offers: Promise<Offer>[] = [];
    const start = performance.now();
    const elapsed = (): number => (performance.now() - start) / 1000;
    for (const [half, series] of (['earlyMemory', 'lateMemory'] as const).entries()) {
      resetPeakMb(api);
      while (elapsed() < (half + 1) * 2 * plan.watchSeconds) {
        const next = offers.length % files.length;
        for (const sample of files.slice(next, next + elapsed() * rate - offers.length)) {
          offers.push(client.offer(sample).then((answer) => ({ ...answer, sample })));
        }
        await delay(TICK_MS, null, { signal: arena.signal });
      }
      note(series, peakMb(api));
    }
    note('offered', offers.length / elapsed());

    const answers = await Promise.all(offers);
    const accepted = answers.filter(({ status }) => status === 202);
    const refused = answers.filter(({ status }) => status === 429 || status === 503);
    note('accepted', accepted.length);
    note('refused', refused.length);
    note('unanswered', answers.length - accepted.length - refused.length);
    note('lost', await countLost(client, accepted, plan.clients));
  });
}

async function countLost(client: Client, accepted: Offer[], clients: number): Promise<number> {
  // The API is closing thousands of idle connections, and a request on one would count as a loss.
  client.close();
  let lost = 0;
  await inParallel(accepted, clients, ({ id = '', sample }) =>
    client.confirm(id, sample).catch((error: unknown) => {
      if (lost === 0) console.error(`The first upload with no right verdict: ${String(error)}`);
      lost += 1;
    }),
  );
  return lost;
}
