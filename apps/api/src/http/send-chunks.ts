import { once } from 'node:events';
import type { Response } from 'express';
import { closeSignalOf } from './observe-requests';

const STALLED_CLIENT_MS = 120_000;

/** Runs `send` with a signal that aborts when the client leaves. Such a client needs no answer. */
export async function whileConnected(
  response: Response,
  send: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const signal = closeSignalOf(response);
  try {
    await send(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** Takes each chunk only when the client has room for it. */
export function sendChunks(
  response: Response,
  chunks: AsyncIterable<string | Buffer>,
): Promise<void> {
  response.setTimeout(STALLED_CLIENT_MS);
  return whileConnected(response, async (signal) => {
    for await (const chunk of chunks) {
      if (!response.write(chunk)) await once(response, 'drain', { signal });
    }
    response.end();
  });
}
