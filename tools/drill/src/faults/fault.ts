import type { Interceptor } from '@mailroom/testing/fault-proxy';
import type { Random } from '../random';
import type { Scene } from '../scene';
import type { Stack } from '../stack/stack';
import type { Tap } from '../stack/tap';

/** How long a fault waits for the traffic that it is to strike. */
export const AMBUSH_MS = 10_000;

export const pastTheLeaseMs = ({ plan }: Stack): number => plan.leaseSeconds * 1000 + 500;

export interface Fault {
  sort: string;
  /** Faults of one lane take turns. Those of different lanes overlap. */
  lane: 'apps' | 'scan-workers' | 'unpacker' | 'database' | 'storage' | 'scanner';
  /** One that stops work, or leaves a process to warm up again, comes only so often in a drill. */
  atMost?: number;
  /** Breaks something, lets it come back, and says whether it was seen to take effect. */
  inject(scene: Scene, random: Random): Promise<boolean>;
}

/** Applies a rule to the taps for as long as the work takes. */
export async function withRule<Result>(
  taps: Tap[],
  rule: Interceptor,
  work: () => Promise<Result>,
): Promise<Result> {
  const removals = taps.map((tap) => tap.add(rule));
  try {
    return await work();
  } finally {
    for (const remove of removals) remove();
  }
}
