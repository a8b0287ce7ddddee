import { accessSync, constants, mkdirSync } from 'node:fs';
import {
  provision,
  readManifests,
  type Manifest,
  type ProvisionOptions,
  type Provisioned,
} from '@mailroom/capability';
import type { Settings } from '@mailroom/runtime';
import { readEnvFiles, writeEnvFiles } from './env-files';
import { appsFolder } from './installation';

interface Request extends Omit<ProvisionOptions, 'manifests' | 'previous'> {
  /** Where the apps' env files are kept. Those already there keep their credentials. */
  folder: string;
}

export interface ProvisionedApps extends Provisioned {
  manifests: Manifest[];
}

/** The settings that provisioning keeps in SQL. One that is unset keeps its stored value. */
export function readJobLimits(settings: Settings): Pick<Request, 'maxAttempts' | 'dispatchWindow'> {
  const optional = (name: string, max: number): number | undefined =>
    settings.integer(name, { default: 0, min: 1, max }) || undefined;
  return {
    maxAttempts: optional('JOB_MAX_ATTEMPTS', 100),
    dispatchWindow: optional('DISPATCH_WINDOW', 10_000),
  };
}

export async function provisionApps({ folder, ...request }: Request): Promise<ProvisionedApps> {
  // First, so that no login is made or retired whose successor could not be saved.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  accessSync(folder, constants.W_OK);

  const manifests = await readManifests(appsFolder());
  const provisioned = await provision({ ...request, manifests, previous: readEnvFiles(folder) });
  writeEnvFiles(folder, provisioned.environments);
  return { ...provisioned, manifests };
}
