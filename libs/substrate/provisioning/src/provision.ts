import { requireSchema, type Database } from '@mailroom/database';
import { listJobKinds } from '@mailroom/startup';
import {
  checkCapabilityNames,
  grantedCapabilities,
  storageScopesOf,
  withCapabilities,
  type Manifest,
} from '@mailroom/manifest';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import {
  StorageAccount,
  identityKind,
  storageIdentity,
  type IdentityKind,
} from '@mailroom/storage';
import {
  provisionDatabaseAccess,
  settleIdentities,
  type DatabaseIdentities,
} from './database-access';
import { provisionKeys, type KeyOptions } from './keys';
import { checkKinds, registerKinds, type KindOptions } from './kinds';
import { containersInUse, declares } from './leftovers';
import { principalsOf, requireRoleControl } from './logins';
import { Signatures, unsignedScopes, type SignatureOptions } from './signatures';

/** One app's credentials, by setting name. */
export type Credentials = Record<string, string>;

export interface ProvisionOptions
  extends Omit<KeyOptions, 'manifests'>, KindOptions, Pick<SignatureOptions, 'sasLifetimeHours'> {
  /** Connected as the owner, by `databaseUrl`. */
  database: Database;
  databaseUrl: string;
  storageConnectionString: string;
  /** What an earlier run gave each app. It is kept, so that running apps are not disturbed. */
  previous?: Record<string, Credentials | undefined>;
  /** Unset, each of these keeps what is stored. */
  storageIdentity?: IdentityKind;
  databaseIdentities?: DatabaseIdentities;
  /** Optional capabilities. One that is in neither list stays as `previous` has it. */
  grant?: string[];
  revoke?: string[];
  /** Issue new credentials beside the old ones. */
  rotate?: boolean;
  /** Remove each app's logins but the one that this run returns. */
  retire?: boolean;
}

export interface Provisioned {
  environments: Record<string, Credentials>;
  disabledKinds: string[];
  /** Kinds that are provisioned, but in no manifest. Nothing here runs their jobs. */
  undeclaredKinds: string[];
  /** The optional capabilities that are now granted. */
  capabilities: string[];
}

/** Makes the database and the storage account match the manifests. Safe to repeat. */
export async function provision(options: ProvisionOptions): Promise<Provisioned> {
  const { database, databaseUrl, manifests, rotate = false, retire = false } = options;
  const { administration, migrating, roleControl } = database.dialect;
  const previous = rotate ? {} : (options.previous ?? {});
  const identity = options.storageIdentity ?? keptIdentity(options);
  const account = new StorageAccount(
    options.storageConnectionString,
    storageIdentity(identity, new Settings()),
  );
  checkKinds(options);
  checkCapabilities(options);
  const identities = settleIdentities(manifests, options.previous, options.databaseIdentities);
  const keys = provisionKeys(options);
  const declared = await requireSchema(database);
  await requireRoleControl(database, options);

  // Queues come first, so that no kind exists without somewhere to send its wake-ups.
  const resources = manifests.flatMap((manifest) => storageScopesOf(manifest, []));
  await Promise.all(resources.map((scope) => account.ensure(scope)));
  const signatures = new Signatures(account, options);
  if (identity === 'none' && resources[0]) await signatures.tryOn(resources[0]);
  await registerKinds(database, options);
  const kinds = await database.call(listJobKinds, {});
  const kindNames = kinds.map(({ kind }) => kind);

  const containers = await containersInUse({ database, account, manifests });
  // A purge must find the container of a kind that is gone, even in an account that has lost it.
  await Promise.all(containers.map((name) => account.ensure({ type: 'container', name })));

  const environments: Record<string, Credentials> = {};
  await database.transaction(async (query) => {
    await migrating.lock(query);
    await administration.resetGrants(query, declared);
    for (const base of manifests) {
      const granted = capabilitiesOf(base, options);
      const manifest = withCapabilities(base, granted);
      const kept = previous[manifest.app] ?? {};
      const login = {
        manifest,
        ownerUrl: databaseUrl,
        previousUrl: options.previous?.[manifest.app]?.DATABASE_URL,
        identities,
        rotate,
        retire,
      };
      const scopes = storageScopesOf(manifest, kindNames, containers);
      environments[manifest.app] = {
        DATABASE_URL: await provisionDatabaseAccess(administration, query, login),
        ...(granted.length > 0 && { CAPABILITIES: granted.join(',') }),
        ...keys[manifest.app],
        // Signing is local, so the transaction waits on no network.
        ...(identity === 'none'
          ? await signatures.urlsFor(scopes, kept)
          : unsignedScopes(account, scopes, identity)),
      };
    }
    await roleControl?.keep(query, await principalsOf(database.dialect, query, options));
  });

  const disabled = kinds.filter(({ state }) => state === 'disabled');
  return {
    environments,
    disabledKinds: disabled.map(({ kind }) => kind),
    undeclaredKinds: kindNames.filter((kind) => !declares(manifests, kind)),
    capabilities: manifests.flatMap((manifest) => capabilitiesOf(manifest, options)),
  };
}

function capabilitiesOf({ app, optional }: Manifest, options: ProvisionOptions): string[] {
  const { previous = {}, grant = [], revoke = [] } = options;
  const wanted = [...grantedCapabilities(new Settings(previous[app] ?? {})), ...grant];
  return Object.keys(optional).filter((name) => wanted.includes(name) && !revoke.includes(name));
}

function checkCapabilities({ manifests, grant = [], revoke = [] }: ProvisionOptions): void {
  checkCapabilityNames(manifests, [...grant, ...revoke]);
  const both = grant.find((name) => revoke.includes(name));
  if (both) throw new ConfigurationError(`${both} cannot be both granted and revoked.`);
}

function keptIdentity({ previous = {} }: ProvisionOptions): IdentityKind {
  return identityKind(new Settings(Object.values(previous).find(Boolean) ?? {})) ?? 'none';
}
