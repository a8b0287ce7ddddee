import type { ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';

/** The response in hand on a connection. Node tracks it, which spares every request doing so. */
export function responseOn(socket: Duplex): ServerResponse | undefined {
  return (socket as { _httpMessage?: ServerResponse | null })._httpMessage ?? undefined;
}
