import { certifyDatabase } from '@mailroom/capability';
import type { Database } from '@mailroom/database';
import {
  containersGiven,
  grantedCapabilities,
  readManifests,
  storageScopesOf,
  withCapabilities,
  type Manifest,
} from '@mailroom/manifest';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { Storage, identityKind, storageIdentity } from '@mailroom/storage';
import { readRunningStack } from '../stack/stack-file';
import { appsFolder } from './installation';
import { findOwner, type OperatorOptions } from './owner';
import { ownerContainers, ownerStorage } from './owner-storage';

const APP = 'reconciler';

interface ReconcilerAccess {
  databaseUrl: string;
  settings: Settings;
  open(database: Database): Promise<{ storage: Storage; containers: string[] }>;
}

/** The reconciler's own credentials if the environment holds them, or else the owner's. */
export async function findReconcilerAccess(
  options: OperatorOptions,
  capabilities: string[],
): Promise<ReconcilerAccess> {
  const manifests = await readManifests(appsFolder());
  const manifest = manifests.find(({ app }) => app === APP);
  if (!manifest) throw new ConfigurationError(`${appsFolder()} has no ${APP}. Build it first.`);

  const settings = new Settings();
  if (options.dataDir === undefined && containersGiven(settings).length > 0) {
    return ownAccess(manifest, settings, capabilities);
  }

  const owner = findOwner(options);
  // A local stack is judged by the settings that it runs with.
  const stack = owner.directory && readRunningStack(owner.directory).processes[APP]?.env;
  return {
    databaseUrl: owner.databaseUrl,
    settings: new Settings({ ...stack, ...process.env }),
    async open(database) {
      const kinds = (await database.call(reconciliationRoutines.measureKinds, {})).map(
        ({ kind }) => kind,
      );
      const containers = await ownerContainers(owner, database);
      const scopes = storageScopesOf(withCapabilities(manifest, capabilities), kinds, containers);
      return { storage: await ownerStorage(owner, scopes), containers };
    },
  };
}

function ownAccess(manifest: Manifest, settings: Settings, wanted: string[]): ReconcilerAccess {
  const granted = grantedCapabilities(settings);
  const lacking = wanted.find((capability) => !granted.includes(capability));
  if (lacking) {
    throw new ConfigurationError(
      `These credentials lack the capability ${lacking}. Run \`mailroom provision --grant ${lacking}\`.`,
    );
  }
  return {
    databaseUrl: settings.secret('DATABASE_URL'),
    settings,
    async open(database) {
      // Storage is not probed first: repair must go on while it is down.
      await certifyDatabase(database, withCapabilities(manifest, granted));
      const identity = storageIdentity(identityKind(settings) ?? 'none', settings);
      return { storage: new Storage(settings, identity), containers: containersGiven(settings) };
    },
  };
}
