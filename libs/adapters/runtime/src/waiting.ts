import { setTimeout as delay } from 'node:timers/promises';

/** Waits for the time to pass or the signal to abort. It never rejects. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => undefined);
}

/** A timer may fire this much before its tick, which must then count as past. */
export const TICK_SLACK_MS = 2;

/**
 * The time to the next multiple of `periodMs` on this process's own clock. Loops that wait so wake
 * together, and an idle process pays several times more for waking than for a second call once awake.
 */
export function untilTick(periodMs: number): number {
  return periodMs - ((performance.now() + TICK_SLACK_MS) % periodMs) + TICK_SLACK_MS;
}

/** Settles as the promise does, or rejects with the signal's reason if that aborts first. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
