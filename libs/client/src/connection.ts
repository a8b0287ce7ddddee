import { MailroomError, refusal, unreachable } from './errors';
import { retrying } from './retry';
import type { Abortable } from './routes';

export interface ConnectionOptions extends Abortable {
  /** How long a request that is safe to repeat is retried. 20 s by default; 0 turns retries off. */
  retryForMs?: number;
  /** How long the API may stay silent, beyond any `wait` asked for. 60 s by default. */
  timeoutMs?: number;
}

export interface Exchange extends Abortable {
  url: URL;
  repeatable: boolean;
  /** Return the response unread, not its JSON. */
  raw?: boolean;
  /** Makes one try. `onActivity` puts the timeout off. */
  send(signal: AbortSignal, onActivity: () => void): Promise<Response>;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Gives every request its timeout, its retries and its typed errors. */
export function exchange(request: Exchange, options: ConnectionOptions): Promise<unknown> {
  const { retryForMs = 20_000, timeoutMs = 60_000 } = options;
  const signal = eitherSignal(options, request);
  const waitMs = 1000 * (Number(request.url.searchParams.get('wait')) || 0);
  const silenceMs = Math.min(timeoutMs + waitMs, LONGEST_TIMER_MS);
  const attempt = (): Promise<unknown> => tryOnce(request, silenceMs, signal);
  return retrying(attempt, request.repeatable ? retryForMs : 0, signal);
}

export function eitherSignal(...holders: Abortable[]): AbortSignal {
  return AbortSignal.any(holders.flatMap(({ signal }) => signal ?? []));
}

async function tryOnce(
  request: Exchange,
  silenceMs: number,
  signal: AbortSignal,
): Promise<unknown> {
  const { origin } = request.url;
  const silence = new AbortController();
  const giveUp = (): void => silence.abort(new Error(`it was silent for ${silenceMs / 1000} s`));
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(giveUp, silenceMs);
  const onActivity = (): void => {
    clearTimeout(timer);
    timer &&= setTimeout(giveUp, silenceMs);
  };

  try {
    signal.throwIfAborted();
    const response = await request.send(AbortSignal.any([signal, silence.signal]), onActivity);
    if (response.ok && request.raw) return response;
    if (response.status === 204) return undefined;
    const json = parseJson(await response.text());
    if (response.ok && json !== undefined) return json;
    throw refusal(origin, response, json);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof MailroomError) throw error;
    throw unreachable(origin, silence.signal.reason ?? error);
  } finally {
    clearTimeout(timer);
    timer = undefined;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
