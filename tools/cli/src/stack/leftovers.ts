import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pidFileIn, stopLeftover } from '@mailroom/local-services';
import { say } from '../terminal';
import type { DataDirectory } from './data-directory';
import { SERVICES } from './services';

/** Stops the children of an `up` that was killed. Apps go first, while they can still drain. */
export async function stopLeftovers(directory: DataDirectory): Promise<void> {
  const apps = readdirSync(directory.pids)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(directory.pids, name));
  const services = SERVICES.map((name) => pidFileIn(directory.serviceFolder(name)));

  let stopped = 0;
  for (const pidFiles of [apps, services]) {
    stopped += (await Promise.all(pidFiles.map(stopLeftover))).filter(Boolean).length;
  }
  if (stopped > 0) say(`Stopped the processes that an earlier run left behind (${stopped}).`);
}
