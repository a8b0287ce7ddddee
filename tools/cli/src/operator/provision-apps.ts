import { accessSync, constants, mkdirSync } from 'node:fs';
import { kindSetting, readManifests, type Manifest } from '@mailroom/manifest';
import { provision, type ProvisionOptions, type Provisioned } from '@mailroom/provisioning';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { say } from '../terminal';
import type { CredentialStore } from './credential-store';
import { appsFolder } from './installation';
import { readGivenKeys, requireNoStoredSecrets } from './keys';

export interface Request extends Omit<ProvisionOptions, 'manifests' | 'previous'> {
  /** All are written. An app keeps the credentials of the first one that has any for it. */
  stores: CredentialStore[];
  /** By default, those of the built apps. */
  manifests?: Manifest[];
}

export interface ProvisionedApps extends Provisioned {
  manifests: Manifest[];
}

export function optionalCount(settings: Settings, name: string, max: number): number | undefined {
  return settings.integer(name, { default: 0, min: 1, max }) || undefined;
}

/** The settings that provisioning keeps in SQL. One that is unset keeps its stored value. */
export function readJobLimits(settings: Settings): Pick<Request, 'maxAttempts' | 'dispatchWindow'> {
  return {
    maxAttempts: optionalCount(settings, 'JOB_MAX_ATTEMPTS', 100),
    dispatchWindow: optionalCount(settings, 'DISPATCH_WINDOW', 10_000),
  };
}

function readOwnMaxAttempts(settings: Settings, manifests: Manifest[]): Request['ownMaxAttempts'] {
  const scheduled = manifests.flatMap(({ kinds }) => kinds).filter(({ schedule }) => schedule);
  return Object.fromEntries(
    scheduled.map(({ kind }) => [
      kind,
      optionalCount(settings, kindSetting(kind, 'JOB_MAX_ATTEMPTS'), 100),
    ]),
  );
}

export async function provisionApps({ stores, ...request }: Request): Promise<ProvisionedApps> {
  // First, so that no login is made or retired whose successor could not be saved.
  for (const { folder } of stores) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  }

  const givenKeys = readGivenKeys(new Settings());
  const manifests = request.manifests ?? (await readManifests(appsFolder()));
  const previous = Object.fromEntries(
    manifests.map(({ app }) => [
      app,
      stores.map((store) => store.read(app)).find(({ DATABASE_URL }) => DATABASE_URL),
    ]),
  );
  const unknown = manifests.find(({ app }) => previous[app] === undefined);
  if (request.retire && !request.rotate && unknown) {
    throw new ConfigurationError(
      `Found no credentials for ${unknown.app}, so --retire would remove the login that it uses. ` +
        'Give the folder that the last `mailroom provision` wrote.',
    );
  }

  const hasKeys = [givenKeys, ...Object.values(previous)].some(
    (held) => held?.SECRET_ENCRYPTION_KEYS,
  );
  if (!hasKeys && !request.rotateKeys) await requireNoStoredSecrets(request.database);

  const ownMaxAttempts = readOwnMaxAttempts(new Settings(), manifests);
  const provisioned = await provision({
    ...request,
    manifests,
    previous,
    givenKeys,
    ownMaxAttempts,
  });
  for (const [app, credentials] of Object.entries(provisioned.environments)) {
    for (const store of stores) store.write(app, credentials);
  }
  for (const kind of provisioned.undeclaredKinds) {
    say(
      `No app runs the job kind ${kind}, so its jobs pile up. Bring its worker back, or run ` +
        `\`mailroom provision --remove ${kind}\`.`,
    );
  }
  return { ...provisioned, manifests };
}
