import { randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LOOPBACK, freePort } from './free-port';
import { installationRoot } from './installation-root';
import { startService, type LocalService, type ServiceOptions } from './local-service';
import { keepSecrets } from './private-file';
import { prepareHome } from './service-home';

interface AzuriteOptions extends ServiceOptions {
  blobPort?: number;
  queuePort?: number;
  /** As Azurite does by default. It then refuses Mailroom's SDK, which is newer. */
  checksApiVersion?: boolean;
  /** For the Node.js that runs it. */
  nodeOptions?: string[];
}

export interface LocalAzurite extends LocalService {
  connectionString: string;
  blobPort: number;
  queuePort: number;
}

const ACCOUNT = 'mailroom';

/** Starts Azurite on loopback, with an account key of its own in place of the well-known one. */
export async function startAzurite(options: AzuriteOptions): Promise<LocalAzurite> {
  const home = prepareHome('azurite', options);
  const { accountKey } = keepSecrets(join(home.directory, 'secrets.json'), () => ({
    accountKey: randomBytes(64).toString('base64'),
  }));
  const blobPort = options.blobPort ?? (await freePort());
  const queuePort = options.queuePort ?? (await freePort());
  const installed = createRequire(join(installationRoot(), 'package.json'));

  const service = await startService({
    ...home,
    name: 'Azurite',
    command: process.execPath,
    args: [
      ...(options.nodeOptions ?? []),
      installed.resolve('azurite/dist/src/azurite.js'),
      '--location',
      join(home.directory, 'data'),
      '--blobHost',
      LOOPBACK,
      '--blobPort',
      String(blobPort),
      '--queueHost',
      LOOPBACK,
      '--queuePort',
      String(queuePort),
      // The table service cannot be turned off.
      '--tableHost',
      LOOPBACK,
      '--tablePort',
      '0',
      // The access log would hold SAS signatures.
      '--silent',
      ...(options.checksApiVersion ? [] : ['--skipApiVersionCheck']),
      '--disableTelemetry',
    ],
    env: { AZURITE_ACCOUNTS: `${ACCOUNT}:${accountKey}` },
    cwd: home.directory,
    stop: { signal: 'SIGTERM', graceMs: 15_000 },
    // Tables start last. Before that, SIGTERM would end Azurite without saving.
    isReady: (run) => run.output().includes('Table service is successfully listening'),
  });

  const connectionString = [
    'DefaultEndpointsProtocol=http',
    `AccountName=${ACCOUNT}`,
    `AccountKey=${accountKey}`,
    `BlobEndpoint=http://${LOOPBACK}:${blobPort}/${ACCOUNT}`,
    `QueueEndpoint=http://${LOOPBACK}:${queuePort}/${ACCOUNT}`,
  ].join(';');
  return Object.assign(service, { connectionString, blobPort, queuePort });
}
