import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ConfigurationError, describeError } from './errors';
import type { Settings } from './settings';

// Past this many connections not yet accepted, the kernel resets clients that are owed a 429.
const BACKLOG = 4096;

/** Listens on HOST and the port that the named setting gives. Returns the port. */
export async function listen(
  server: Server,
  settings: Settings,
  portSetting: string,
  defaultPort: number,
): Promise<number> {
  const port = settings.integer(portSetting, { default: defaultPort, min: 0, max: 65535 });
  const host = settings.text('HOST') ?? '0.0.0.0';
  try {
    await once(server.listen(port, host, BACKLOG), 'listening');
  } catch (error) {
    throw new ConfigurationError(
      `Cannot listen on ${host}:${port} (${describeError(error)}). Check HOST and ${portSetting}.`,
    );
  }
  return (server.address() as AddressInfo).port;
}
