import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { responseOn } from './connection';

const SWEEP_MS = 50;

/** Returns a function that accepts no more connections, and lets the requests in hand finish. */
export function prepareDrain(server: Server, limitMs: number): () => Promise<void> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });

  const sweep = (): void => {
    server.closeIdleConnections();
    for (const socket of sockets) {
      // Node counts a connection that has yet to send a request as busy.
      if (socket.bytesRead === 0) socket.destroy();
      // Or the client's next request would race with the close, and be lost.
      const response = responseOn(socket);
      if (response?.headersSent === false) response.setHeader('Connection', 'close');
    }
  };

  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    sweep();
    const sweeping = setInterval(sweep, SWEEP_MS);
    const deadline = setTimeout(() => server.closeAllConnections(), limitMs);
    await closed;
    clearInterval(sweeping);
    clearTimeout(deadline);
  };
}
