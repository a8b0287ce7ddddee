import {
  ACCOUNT_KEY_SETTINGS,
  containersGiven,
  storageScopesOf,
  type Manifest,
} from '@mailroom/manifest';
import { ConfigurationError, type Log, type Settings } from '@mailroom/runtime';
import {
  Storage,
  StorageUnavailable,
  identityKind,
  identityMismatch,
  resourceOfSetting,
  sasMismatch,
  settingName,
  storageIdentity,
  type Identity,
  type StorageScope,
} from '@mailroom/storage';

const REMEDY = 'Run `mailroom provision`, and give each app only the settings written for it.';
const IDENTITY_REMEDY =
  'Give the identity exactly the roles that `mailroom roles` lists for the app.';

export interface CertifiedStorage {
  identity: Identity | undefined;
  /** The URLs that passed, by setting. */
  urls: Map<string, string>;
}

/** Refuses to go on unless the storage credentials give exactly the manifest's scope. */
export async function certifyStorage(
  manifest: Manifest,
  allKinds: string[],
  settings: Settings,
  log: Log,
): Promise<CertifiedStorage> {
  const entitled = storageScopesOf(manifest, allKinds, containersGiven(settings));
  const given = settings.names();

  // The queues of a kind that was removed may still be among the settings. They are left unused.
  const mayHold = (setting: string): boolean =>
    entitled.some((scope) => settingName(scope) === setting) ||
    (manifest.everyQueue.length > 0 && resourceOfSetting(setting)?.type === 'queue');
  const surplus = given.find(
    (name) => ACCOUNT_KEY_SETTINGS.includes(name) || (resourceOfSetting(name) && !mayHold(name)),
  );
  if (surplus) {
    throw new ConfigurationError(
      `${manifest.app} was given ${surplus}, which it must not hold. ${REMEDY}`,
    );
  }

  // A worker that another team has just provisioned must not keep the other kinds from running.
  const held = entitled.filter((scope) => given.includes(settingName(scope)));
  const own = storageScopesOf(manifest, []).map(settingName);
  for (const setting of entitled.map(settingName).filter((name) => !given.includes(name))) {
    if (own.includes(setting) || held.length === 0) {
      throw new ConfigurationError(`Set ${setting} or ${setting}_FILE. ${REMEDY}`);
    }
    log.error({ setting }, 'no credential for a queue: its work waits until this is set');
  }

  const identity = storageIdentity(identityKind(settings) ?? 'none', settings);
  const urls = new Map<string, string>();
  // In turn. An identity takes several probes for each scope, and hundreds at once can time out.
  for (const scope of held) {
    const url = settings.secret(settingName(scope));
    await certifyUrl(url, scope, identity);
    urls.set(settingName(scope), url);
  }
  return { identity, urls };
}

/** Throws unless the URL, by its signature or with the identity, gives exactly the scope. */
export async function certifyUrl(
  url: string,
  scope: StorageScope,
  identity: Identity | undefined,
): Promise<void> {
  const setting = settingName(scope);
  const remedy = identity ? IDENTITY_REMEDY : REMEDY;
  try {
    const mismatch = identity
      ? await identityMismatch(url, scope, identity)
      : sasMismatch(url, scope);
    if (mismatch) throw new ConfigurationError(`${setting} ${mismatch}. ${remedy}`);
    if (!identity) await new Storage({ secret: () => url }).probe(scope);
  } catch (error) {
    if (!(error instanceof StorageUnavailable)) throw error;
    if (error.status === undefined || error.status >= 500) {
      error.message += `. Check ${setting}.`;
      throw error;
    }
    // For a token, Azure's 403 has other causes than the keys and signatures that the advice names.
    const advice = identity && error.code === 'AuthenticationFailed' ? undefined : error.advice;
    throw new ConfigurationError(
      `Storage refuses ${setting} (${error.code ?? error.status}). ${advice ? `${advice}.` : remedy}`,
    );
  }
}
