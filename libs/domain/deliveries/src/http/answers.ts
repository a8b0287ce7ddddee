import type { Observation } from '../routines';
import type { Answer } from './destination-client';

const HOUR_MS = 60 * 60 * 1000;
const LONGEST_WAIT_MS = 24 * HOUR_MS;
const PATIENCE_MS = 72 * HOUR_MS;
const ASKS_FOR_LATER = [408, 425, 429];

/** What an answer that is no success says about a delivery. */
export interface Reading {
  category: string;
  /** The destination said that it did not take the delivery. */
  refused: boolean;
  permanent: boolean;
  retryAfterMs: number | undefined;
}

/** Undefined says that it was delivered. */
export function readAnswer({ status, retryAfter }: Omit<Answer, 'body'>): Reading | undefined {
  if (status >= 200 && status < 300) return undefined;
  const retryAfterMs = parseRetryAfter(retryAfter);
  const reading = { refused: true, permanent: false, retryAfterMs };

  // A bare 503 proves nothing: proxies send one when the server behind them hangs up midway.
  if (ASKS_FOR_LATER.includes(status) || (status === 503 && retryAfterMs !== undefined)) {
    return { ...reading, category: 'destination_busy' };
  }
  if (status < 300 || status >= 500)
    return { ...reading, category: 'destination_error', refused: false };
  const category = status < 400 ? 'destination_redirected' : 'destination_rejected';
  // These two are how a server that has acted on a POST points to its result.
  return { ...reading, category, permanent: true, refused: status !== 302 && status !== 303 };
}

/** Without this, a destination that always asks for a day would keep a delivery open for months. */
export function asksTooMuch({ retryAfterMs = 0 }: Reading, jobAgeSeconds: number): boolean {
  return retryAfterMs > HOUR_MS && jobAgeSeconds * 1000 >= PATIENCE_MS;
}

export function readObservation(
  { status, body }: Omit<Answer, 'retryAfter'>,
  deliveryId: string,
): Observation {
  if (status === 404) return 'absent';
  if (status !== 200) return 'unavailable';
  const named = namedDelivery(body);
  return typeof named !== 'string' || named.toLowerCase() === deliveryId ? 'found' : 'mismatch';
}

function namedDelivery(body: string): unknown {
  try {
    return (JSON.parse(body) as { deliveryId?: unknown } | null)?.deliveryId;
  } catch {
    return undefined;
  }
}

function parseRetryAfter(header = ''): number | undefined {
  // Date.parse alone would take "-1" for a year, and an HTTP date without a zone for local time.
  const date = /^[A-Z][a-z]{2}/.test(header) ? Date.parse(header.replace(/( GMT)?$/, ' GMT')) : NaN;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : date - Date.now();
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), LONGEST_WAIT_MS);
}
