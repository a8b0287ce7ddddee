import {
  startAzurite,
  startClamd,
  startPostgres,
  type ServiceOptions,
} from '@mailroom/local-services';
import { storageScopesOf, type Manifest } from '@mailroom/manifest';
import { StorageAccount } from '@mailroom/storage';
import type { DataDirectory } from './data-directory';
import { chooseServicePorts } from './ports';
import type { StackFile } from './stack-file';
import type { Supervisor } from './supervisor';

export const SERVICES = ['postgres', 'azurite', 'clamd'] as const;

interface Services {
  owner: StackFile['owner'];
  /** What the apps need in order to find the services, apart from credentials. */
  settings: Record<string, string>;
}

/** Starts PostgreSQL and Azurite, and clamd if there are signatures for it. */
export async function startServices(
  supervisor: Supervisor,
  directory: DataDirectory,
  signatures: string | undefined,
): Promise<Services> {
  const ports = await chooseServicePorts(directory);
  const place = (name: (typeof SERVICES)[number]): ServiceOptions => ({
    directory: directory.serviceFolder(name),
    logFile: directory.logFile(name),
    detached: true,
    signal: supervisor.signal,
  });

  const [postgres, azurite, clamd] = await Promise.all([
    supervisor.adopt(
      'postgres',
      'service',
      startPostgres({ ...place('postgres'), port: ports.postgres }),
    ),
    supervisor.adopt(
      'azurite',
      'service',
      startAzurite({ ...place('azurite'), blobPort: ports.blob, queuePort: ports.queue }),
    ),
    signatures === undefined
      ? undefined
      : supervisor.adopt(
          'clamd',
          'service',
          startClamd({ ...place('clamd'), port: ports.clamd, databaseDirectory: signatures }),
        ),
  ]);
  return {
    owner: { databaseUrl: postgres.ownerUrl, storageConnectionString: azurite.connectionString },
    settings: clamd ? { CLAMD_URL: clamd.url } : {},
  };
}

/** Azurite saves every five seconds, so one that was killed may have lost new queues and containers. */
export async function restoreStorage(
  connectionString: string,
  manifests: Manifest[],
): Promise<void> {
  const account = new StorageAccount(connectionString);
  const scopes = manifests.flatMap((manifest) => storageScopesOf(manifest, []));
  await Promise.all(scopes.map((scope) => account.ensure(scope)));
}
