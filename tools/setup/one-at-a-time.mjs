import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { ROOT } from './checkout.mjs';

/**
 * Keeps two set-ups of one checkout from installing over each other. The lock is an abstract socket,
 * which the kernel frees however its holder ends. Only Linux has those; elsewhere there is no lock.
 */
export async function oneAtATime(work) {
  if (process.platform !== 'linux') return work();
  const name = `\0mailroom-setup-${createHash('sha256').update(ROOT).digest('hex')}`;
  let lock = await tryLock(name);
  if (!lock) console.error('Waiting for another set-up of this checkout…');
  while (!lock) lock = await delay(200).then(() => tryLock(name));
  try {
    return await work();
  } finally {
    lock.close();
  }
}

async function tryLock(name) {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(name), 'listening');
    return server;
  } catch (error) {
    if (error.code === 'EADDRINUSE') return undefined;
    throw error;
  }
}
