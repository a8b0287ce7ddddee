import { ConfigurationError, type Log, type Settings } from '@mailroom/runtime';
import {
  Storage,
  StorageUnavailable,
  resourceOfSetting,
  sasMismatch,
  settingName,
  type StorageScope,
} from '@mailroom/storage';
import { ACCOUNT_KEY_SETTINGS, storageScopesOf } from './entitlements';
import type { Manifest } from './manifest';

const REMEDY = 'Run `mailroom provision`, and give each app only the settings written for it.';

/** Refuses to go on unless the storage credentials give exactly the manifest's scope. Returns it. */
export async function certifyStorage(
  manifest: Manifest,
  allKinds: string[],
  settings: Settings,
  log: Log,
): Promise<StorageScope[]> {
  const entitled = storageScopesOf(manifest, allKinds);
  const given = settings.names();

  const surplus = given.find(
    (name) =>
      ACCOUNT_KEY_SETTINGS.includes(name) ||
      (resourceOfSetting(name) && !entitled.some((scope) => settingName(scope) === name)),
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

  const storage = new Storage(settings);
  await Promise.all(held.map((scope) => certifyScope(scope, settings, storage)));
  return held;
}

async function certifyScope(
  scope: StorageScope,
  settings: Settings,
  storage: Storage,
): Promise<void> {
  const setting = settingName(scope);
  const mismatch = sasMismatch(settings.secret(setting), scope);
  if (mismatch) throw new ConfigurationError(`${setting} ${mismatch}. ${REMEDY}`);
  try {
    await storage.probe(scope);
  } catch (error) {
    if (!(error instanceof StorageUnavailable)) throw error;
    if (error.status === undefined || error.status >= 500) {
      error.message += `. Check ${setting}.`;
      throw error;
    }
    throw new ConfigurationError(
      `Storage refuses ${setting} (${error.code ?? error.status}). ${REMEDY}`,
    );
  }
}
