import { setTimeout as delay } from 'node:timers/promises';

/** Polls a condition, and says whether it came true in time. A rejection counts as "not yet". */
export async function within(ms: number, condition: () => unknown, pollMs = 25): Promise<boolean> {
  for (const deadline = performance.now() + ms; performance.now() < deadline;) {
    try {
      if (await condition()) return true;
    } catch {
      // Whatever it asks may be down just now.
    }
    await delay(pollMs);
  }
  return false;
}
