import { KEY_SETTINGS, type Credentials } from '@mailroom/capability';
import type { Database } from '@mailroom/database';
import { SecretBox, resealSecrets } from '@mailroom/deliveries';
import { Settings } from '@mailroom/runtime';

/** Keys of the operator's own, in this command's settings. */
export function readGivenKeys(settings: Settings): Record<string, string | undefined> {
  return Object.fromEntries(
    Object.keys(KEY_SETTINGS).map((name) => [name, settings.optionalSecret(name)]),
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
