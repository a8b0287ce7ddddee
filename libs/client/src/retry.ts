import { MailroomError } from './errors';

const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 3000;

/** Repeats `attempt` for up to `forMs` after its first transient failure, then throws its last. */
export async function retrying<Result>(
  attempt: () => Promise<Result>,
  forMs: number,
  signal: AbortSignal,
): Promise<Result> {
  let deadline: number | undefined;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof MailroomError && error.transient)) throw error;
      // Jitter, so that clients which failed together do not return together.
      const backoffMs = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS);
      const delayMs = Math.max(backoffMs, error.retryAfterMs ?? 0) * (1 + Math.random() / 4);
      deadline ??= performance.now() + forMs;
      const leftMs = deadline - performance.now();
      if (leftMs <= (error.retryAfterMs ?? 0)) throw error;
      await pause(Math.min(delayMs, leftMs), signal);
    }
  }
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener('abort', end);
  });
  signal.throwIfAborted();
}
