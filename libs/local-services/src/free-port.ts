import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

// Below the ports that the kernel gives to outgoing connections, so that none of those can take a
// server's port while it restarts.
const FIRST_PORT = 15_000;
const LAST_PORT = 32_767;
const TRIES = 200;

const handedOut = new Set<number>();

/** A loopback port that nothing listens on, and that this process has not been given before. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < TRIES; tries++) {
    const port = randomInt(FIRST_PORT, LAST_PORT + 1);
    if (await reservePort(port)) return port;
  }
  throw new Error(`Found no free port on ${LOOPBACK} between ${FIRST_PORT} and ${LAST_PORT}.`);
}

/** Whether this very port is free. If it is, `freePort` will not give it to anyone else. */
export async function reservePort(port: number): Promise<boolean> {
  if (handedOut.has(port)) return false;
  handedOut.add(port);
  return canListen(port);
}

function canListen(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}
