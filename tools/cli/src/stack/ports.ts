import { freePort, readJsonFile, reservePort, writePrivateFile } from '@mailroom/local-services';
import { ConfigurationError } from '@mailroom/runtime';
import type { DataDirectory } from './data-directory';

type ServicePorts = Record<'postgres' | 'blob' | 'queue' | 'clamd', number>;

/** Last time's ports where they are still free, so that URLs which were handed out keep working. */
export async function chooseServicePorts(directory: DataDirectory): Promise<ServicePorts> {
  const kept = (readJsonFile(directory.portsFile) ?? {}) as Partial<ServicePorts>;
  const choose = async (port: number | undefined): Promise<number> =>
    port !== undefined && (await reservePort(port)) ? port : freePort();
  const ports = {
    postgres: await choose(kept.postgres),
    blob: await choose(kept.blob),
    queue: await choose(kept.queue),
    clamd: await choose(kept.clamd),
  };
  writePrivateFile(directory.portsFile, JSON.stringify(ports));
  return ports;
}

export async function chooseApiPort(asked: number): Promise<number> {
  if (asked === 0) return freePort();
  if (await reservePort(asked)) return asked;
  throw new ConfigurationError(
    `Port ${asked} is in use, or closed to this user. Choose another with --port; 0 picks a free one.`,
  );
}
