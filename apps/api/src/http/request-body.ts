import type { Request } from 'express';
import type { BodyLimits } from './body-limits';
import { Problem } from './problem';

const DISCARD_MS = 5000;

/**
 * A request's body, which throws if the client stalls or hangs up. Unlike the stream's own
 * iterator it leaves the connection open when abandoned, so that a refusal can still be sent.
 */
export async function* bodyOf(request: Request, { idleMs }: BodyLimits): AsyncIterable<Buffer> {
  const { expect, 'content-encoding': encoding = 'identity' } = request.headers;
  if (encoding !== 'identity') {
    throw new Problem(
      'unsupported_media_type',
      'Send the body as it is, with no Content-Encoding.',
    );
  }
  if (expect?.toLowerCase() === '100-continue') request.res?.writeContinue();

  for (;;) {
    const chunk = request.read() as Buffer | null;
    if (chunk !== null) yield chunk;
    else if (request.complete && request.readableLength === 0) return;
    else if (request.destroyed) throw new Problem('request_aborted', 'The body broke off.');
    else await activity(request, idleMs);
  }
}

function activity(request: Request, idleMs: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const settle = (stalled?: Problem): void => {
      clearTimeout(timer);
      request.off('readable', wake).off('close', wake);
      if (stalled) reject(stalled);
      else resolve();
    };
    const wake = (): void => settle();
    const timer = setTimeout(
      () =>
        settle(
          new Problem('request_stalled', `No byte of the body came for ${idleMs / 1000} seconds.`),
        ),
      idleMs,
    );
    request.on('readable', wake).on('close', wake);
  });
}

export const tooLarge = (what: string, maxBytes: number): Problem =>
  new Problem('too_large', `${what} is over the limit of ${maxBytes} bytes.`);

/** Throws at the first byte past the limit, so that nothing is ever kept cut short. */
export async function* atMost(
  maxBytes: number,
  what: string,
  chunks: AsyncIterable<Buffer>,
): AsyncIterable<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(what, maxBytes);
    yield chunk;
  }
}

/**
 * Reads away the rest of a refused body for a while. Closing a socket that has unread bytes resets
 * it, and the client would then see a broken connection instead of the refusal.
 */
export function discardBody(request: Request): void {
  if (request.complete || request.destroyed) return;
  const { socket } = request;
  const timer = setTimeout(() => request.complete || socket.destroy(), DISCARD_MS).unref();
  // Or a flood of refused requests would all stay in memory for as long.
  request.once('close', () => {
    clearTimeout(timer);
  });
  request.on('readable', () => {
    while (request.read() !== null);
  });
}
