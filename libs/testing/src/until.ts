import { setTimeout as delay } from 'node:timers/promises';

const POLL_MS = 20;
const LIMIT_MS = 60_000;

/** Polls until the condition gives something. The limit only turns a hang into a named failure. */
export async function until<Value>(
  condition: () => Value | Promise<Value>,
): Promise<NonNullable<Exclude<Value, false>>> {
  const failure = new Error(`Gave up waiting for: ${condition.toString().slice(0, 300)}`);
  for (const deadline = performance.now() + LIMIT_MS; performance.now() < deadline;) {
    const value = await condition();
    if (value) return value as NonNullable<Exclude<Value, false>>;
    await delay(POLL_MS);
  }
  throw failure;
}

/** A promise that the test resolves, to hold a handler at a chosen point. */
export function latch(): { opened: Promise<void>; open: () => void } {
  let open = (): void => undefined;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
