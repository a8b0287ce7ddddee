import { requireSchema, type Database } from '@mailroom/database';
import { SecretBox, destinationRoutines, resealSecrets } from '@mailroom/deliveries';
import { KEY_SETTINGS } from '@mailroom/manifest';
import type { Credentials } from '@mailroom/provisioning';
import { ConfigurationError, Settings } from '@mailroom/runtime';

/** Keys of the operator's own, in this command's settings. */
export function readGivenKeys(settings: Settings): Record<string, string | undefined> {
  return Object.fromEntries(KEY_SETTINGS.map((name) => [name, settings.optionalSecret(name)]));
}

/** For a run that has no encryption key. Apps that got a new one could sign no delivery. */
export async function requireNoStoredSecrets(database: Database): Promise<void> {
  await requireSchema(database);
  // No key has this id, so every secret counts as stale.
  const anySecret = { keyId: 'none', limit: 1 };
  if ((await database.call(destinationRoutines.listStaleSecrets, anySecret)).length === 0) return;
  throw new ConfigurationError(
    "The database holds webhooks' secrets, and this folder has no SECRET_ENCRYPTION_KEYS to read " +
      'them. Give the folder that the last `mailroom provision` wrote, or set that setting. If the ' +
      'keys are lost, run `mailroom provision --rotate-keys`, and give each webhook a new secret.',
  );
}

/** Moves what the apps' older keys protect to their newest, and says how many secrets it moved. */
export async function leaveOldKeys(
  database: Database,
  environments: Record<string, Credentials>,
): Promise<number> {
  const holder = Object.values(environments).find((held) => held.SECRET_ENCRYPTION_KEYS);
  return holder ? resealSecrets(database, new SecretBox(new Settings(holder))) : 0;
}
